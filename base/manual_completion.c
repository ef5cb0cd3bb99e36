/* Completion scripts for bash and zsh. Each picks a branch by the words typed so far. */
#include "base/help.h"
#include "base/manual.h"
#include "base/text.h"

/* What can follow some command words, such as "profdata" or "profdata merge". */
typedef struct {
    Str words;               /* Each followed by a space. */
    const CommandSpec *spec; /* NULL if the words only begin a command. */
    StrList next_words;
} Branch;
typedef VEC(Branch) Branches;

typedef VEC(const Option *) Flags;

static Branch *branch_for(Arena *arena, Branches *branches, Str words)
{
    vec_each (branch, branches)
        if (str_eq(branch->words, words))
            return branch;
    vec_push(arena, branches, (Branch){words});
    return vec_last(branches);
}

static int longest_first(const void *a, const void *b)
{
    Str first = ((const Branch *)a)->words, second = ((const Branch *)b)->words;
    return first.len != second.len ? ORDER_OF(second.len, first.len) : str_compare(first, second);
}

/* "a|b|c" and "a" list a value's words; "N" and "FILE" only name it. */
static Str listed_words(Arena *arena, const char *value)
{
    Str text = str_from(value);
    bool is_list = text.len > 0 && !str_contains(text, STR(" ")) && char_is_alnum(text.ptr[0]);
    for (size_t i = 0; i < text.len; i++)
        is_list &= char_lower(text.ptr[i]) == text.ptr[i];
    return is_list ? str_replace(arena, text, STR("|"), STR(" ")) : (Str){0};
}

static Branches list_branches(Arena *arena, const Manual *manual)
{
    Branches branches = {0};
    branch_for(arena, &branches, STR(""))->spec = manual->program;
    for (const CommandSpec *const *command = manual->commands; *command; command++) {
        Str rest = str_from((*command)->name), words = STR("");
        for (str_take_until(&rest, ' '); rest.len > 0;) {
            Str word = str_take_until(&rest, ' ');
            Branch *parent = branch_for(arena, &branches, words);
            if (!strlist_contains(parent->next_words, word))
                vec_push(arena, &parent->next_words, word);
            words = str_format(arena, "%.*s%.*s ", STR_ARG(words), STR_ARG(word));
        }
        Branch *own = branch_for(arena, &branches, words);
        own->spec = *command;
        strlist_append(arena, &own->next_words,
                       str_split(arena, listed_words(arena, (*command)->operands), ' '));
    }
    vec_sort(&branches, longest_first);
    return branches;
}

static Flags offered_flags(Arena *arena, const Branch *branch)
{
    static const Option standard[] = {{"help", OPTION_SWITCH, .help = "Show the help."},
                                      {"version", OPTION_SWITCH, .help = "Show the version."}};
    Flags flags = {0};
    for (const OptionGroup *group = branch->spec ? branch->spec->groups : NULL;
         group && group->options; group++)
        for (const Option *option = group->options; option->names; option++)
            if (option->kind != OPTION_REFUSED && option->kind != OPTION_NO_EFFECT)
                vec_push(arena, &flags, option);
    for (size_t i = 0; i < COUNT_OF(standard); i++)
        vec_push(arena, &flags, &standard[i]);
    return flags;
}

static StrList spellings(Arena *arena, const Option *option)
{
    StrList names = str_split(arena, str_from(option->names), ' ');
    vec_each (name, &names)
        *name = str_concat(arena, str_from(help_dashes(*name)), *name);
    return names;
}

static void add_bash_value(Buf *out, const Option *option)
{
    Arena *arena = out->arena;
    Str value = str_from(option->value), words = listed_words(arena, option->value);
    StrList patterns = {0}, names = spellings(arena, option);
    vec_each (name, &names) {
        vec_push(arena, &patterns, str_concat(arena, *name, STR("=")));
        if (option_takes_value(option) && option->kind != OPTION_GLUED_LIST)
            vec_push(arena, &patterns, *name);
    }
    buf_printf(out, "        %s) flags='' offer=(", str_join(arena, patterns, STR(" | ")).ptr);
    if (str_is(value, "FILE") || str_is(value, "DIR")) {
        buf_add_c(out, str_is(value, "DIR") ? "-d" : "-f");
    } else {
        buf_add(out, STR("-W "));
        text_add_shell_word(out, words);
    }
    buf_add(out, STR(") ;;\n"));
}

static void add_bash_branch(Buf *out, const Branch *branch)
{
    Arena *arena = out->arena;
    Flags flags = offered_flags(arena, branch);
    StrList names = {0};
    vec_each (option, &flags)
        strlist_append(arena, &names, spellings(arena, *option));
    buf_printf(out, "    '%.*s'*)\n        flags='%s'\n", STR_ARG(branch->words),
               str_join(arena, names, STR(" ")).ptr);
    if (branch->next_words.len > 0)
        buf_printf(out, "        ((COMP_CWORD == %zu)) && offer+=(-W '%s')\n",
                   str_count_byte(branch->words, ' ') + 1,
                   str_join(arena, branch->next_words, STR(" ")).ptr);
    buf_add(out, STR("        case $flag in\n"));
    vec_each (option, &flags)
        if ((*option)->value)
            add_bash_value(out, *option);
    buf_add(out, STR("        esac\n        ;;\n"));
}

void manual_add_bash_completion(Buf *out, const Manual *manual)
{
    Str name = manual_program_name(manual);
    buf_printf(out,
               "_%.*s() {\n"
               "    local word=${COMP_WORDS[COMP_CWORD]} flag=${COMP_WORDS[COMP_CWORD - 1]}\n"
               "    local flags offer=(-f)\n"
               "    # bash makes a word of the sign in --flag=value.\n"
               "    if [[ $word == = ]]; then\n"
               "        word='' flag+='='\n"
               "    elif [[ $flag == = ]]; then\n"
               "        flag=${COMP_WORDS[COMP_CWORD - 2]}=\n"
               "    fi\n"
               "    case \"${COMP_WORDS[*]:1:COMP_CWORD-1} \" in\n",
               STR_ARG(name));
    Branches branches = list_branches(out->arena, manual);
    vec_each (branch, &branches)
        add_bash_branch(out, branch);
    buf_printf(out,
               "    esac\n"
               "    [[ $word == -* && $flags ]] && offer=(-W \"$flags\")\n"
               "    mapfile -t COMPREPLY < <(compgen \"${offer[@]}\" -- \"$word\")\n"
               "}\n"
               "complete -o filenames -F _%.*s %.*s\n",
               STR_ARG(name), STR_ARG(name));
}

/* The first sentence, for use between the brackets of an _arguments spec. */
static void add_zsh_description(Buf *out, Str help)
{
    help = str_head(help, str_find(help, STR(". ")));
    str_consume_suffix(&help, STR("."));
    for (size_t i = 0; i < help.len; i++) {
        if (char_is_in(help.ptr[i], "[]:\\"))
            buf_add_byte(out, '\\');
        buf_add_byte(out, help.ptr[i]);
    }
}

static void add_zsh_value(Buf *out, const Option *option)
{
    Str value = str_from(option->value), words = listed_words(out->arena, option->value);
    buf_add_c(out, option->kind == OPTION_OPTIONAL_TEXT ? "::" : ":");
    add_zsh_description(out, value);
    if (words.len > 0)
        buf_printf(out, ":(%.*s)", STR_ARG(words));
    else
        buf_add_c(out, str_is(value, "FILE")  ? ":_files"
                       : str_is(value, "DIR") ? ":_files -/"
                                              : ": ");
}

/* The mark that tells _arguments how a value joins its flag. */
static const char *zsh_joint(const Option *option, Str spelling)
{
    if (!option->value)
        return "";
    if (option->kind == OPTION_GLUED_LIST)
        return "-";
    if (option->kind == OPTION_OPTIONAL_TEXT)
        return "=-";
    return str_starts_with(spelling, STR("--")) ? "=" : "+";
}

static void add_zsh_option(Buf *out, const Option *option)
{
    StrList names = spellings(out->arena, option);
    vec_each (name, &names) {
        Buf spec = buf_new(out->arena);
        buf_printf(&spec, "*%s%s[", name->ptr, zsh_joint(option, *name));
        add_zsh_description(&spec, str_from(option->help));
        buf_add_byte(&spec, ']');
        if (option->value)
            add_zsh_value(&spec, option);
        buf_add(out, STR("        "));
        text_add_shell_word(out, buf_str(&spec));
        buf_add(out, STR(" \\\n"));
    }
}

static void add_zsh_branch(Buf *out, const Branch *branch)
{
    size_t depth = str_count_byte(branch->words, ' ');
    buf_printf(out, "'%.*s'*)\n", STR_ARG(branch->words));
    if (depth > 0)
        buf_printf(out, "    shift %zu words\n    ((CURRENT -= %zu))\n", depth, depth);
    if (branch->next_words.len > 0)
        buf_printf(out, "    ((CURRENT == 2)) && compadd %s\n",
                   str_join(out->arena, branch->next_words, STR(" ")).ptr);
    buf_add(out, STR("    _arguments -S \\\n"));
    Flags flags = offered_flags(out->arena, branch);
    vec_each (option, &flags)
        add_zsh_option(out, *option);
    buf_add(out, STR("        '*:file:_files'\n    ;;\n"));
}

void manual_add_zsh_completion(Buf *out, const Manual *manual)
{
    buf_printf(out, "#compdef %.*s\ncase \"${words[2,CURRENT-1]} \" in\n",
               STR_ARG(manual_program_name(manual)));
    Branches branches = list_branches(out->arena, manual);
    vec_each (branch, &branches)
        add_zsh_branch(out, branch);
    buf_add(out, STR("esac\n"));
}
