#include "harness/script/path_flow.h"

#include "base/path.h"
#include "base/text.h"
#include "harness/script/quote_scanner.h"

static bool is_in_name(char c)
{
    return char_is_alnum(c) || c == '_';
}

/* Empty if the word is no assignment. */
static Str assigned_name(Str word)
{
    Str name = str_take_while(&word, is_in_name);
    return str_starts_with(word, STR("=")) ? name : (Str){0};
}

static bool has_expanded_path(Str word)
{
    return str_contains(word, STR(PATH_EXPANDED)) || str_contains(word, STR(PATH_SPLIT));
}

static bool has_path(Str word)
{
    return str_contains(word, STR(PATH_MARK)) || has_expanded_path(word);
}

static bool has_path_that_splits(Str word)
{
    return str_contains(word, STR(PATH_MARK_SPLITS)) || has_expanded_path(word);
}

static bool any_word(StrList words, bool (*holds)(Str))
{
    vec_each (word, &words)
        if (holds(*word))
            return true;
    return false;
}

/* Whether a shell that read this text would meet a path outside quotes. */
static bool has_bare_path(Str text)
{
    for (QuoteScanner s = {text}; quote_scanner_next(&s);)
        if (!s.quote && (char_is_in(s.byte, PATH_EXPANDED PATH_SPLIT) ||
                         str_starts_with(s.rest, STR(PATH_MARK))))
            return true;
    return str_starts_with(text, STR(PATH_MARK));
}

StrList path_flow_skip_prefixes(StrList words)
{
    static const char prefixes[] =
        "! { command do elif else env exec if nice nohup not then time timeout until while";
    for (; words.len > 0; words = strlist_skip(words, 1)) {
        Str word = words.items[0];
        if (word.len > 0 && word.ptr[0] != '-' && !char_is_digit(word.ptr[0]) &&
            assigned_name(word).len == 0 && !text_is_among(path_name(word), prefixes))
            break;
    }
    return words;
}

bool path_flow_is_shell(Str word)
{
    return text_is_among(path_name(word), "sh bash dash ash ksh mksh zsh $SHELL ${SHELL} $BASH");
}

static void set_variable(Arena *arena, PathFlow *flow, Str name, bool holds_path)
{
    if (holds_path || strmap_find(&flow->variables, name))
        strmap_insert(arena, &flow->variables, name, NULL)->number = holds_path;
}

bool path_flow_starts_with_variable(const PathFlow *flow, Str text)
{
    str_consume(&text, STR("{"));
    Str first = str_head(text, 1), name = str_take_while(&text, is_in_name);
    const StrEntry *entry = strmap_find(&flow->variables, name.len ? name : first);
    /* As in ${name##...}, which may well leave the awkward part out. */
    return entry && entry->number && !str_starts_with(text, STR("#"));
}

void path_flow_note_variables(Arena *arena, PathFlow *flow, const FlowCommand *command)
{
    vec_each (word, &command->words)
        if (assigned_name(*word).len > 0 && has_path_that_splits(*word))
            set_variable(arena, flow, assigned_name(*word), true);
    StrList words = path_flow_skip_prefixes(command->words);
    if (words.len > 1 && str_is(words.items[0], "for"))
        set_variable(arena, flow, words.items[1], any_word(words, has_path_that_splits));
    if (words.len > 1 && str_is(words.items[0], "read"))
        set_variable(arena, flow, *vec_last(&words), command->gets_path);
}

void path_flow_set_arguments(Arena *arena, PathFlow *flow, StrList arguments)
{
    for (size_t i = 0; i <= 9; i++)
        set_variable(arena, flow, (Str){&"0123456789"[i], 1},
                     i < arguments.len && has_path_that_splits(arguments.items[i]));
    bool has_any = any_word(strlist_skip(arguments, 1), has_path_that_splits);
    set_variable(arena, flow, STR("@"), has_any);
    set_variable(arena, flow, STR("*"), has_any);
}

/* Files are known by their last name, as a test may reach one from several folders. */
static Str file_key(Arena *arena, Str word)
{
    Buf key = buf_new(arena);
    for (word = path_name(word); word.len > 0;) {
        size_t at = str_find(word, STR(PATH_MARK));
        buf_add(&key, str_head(word, at));
        word = str_skip(str_skip(word, at), PATH_MARK_LENGTH);
    }
    return buf_str(&key);
}

static void note_files(Arena *arena, PathFlow *flow, StrList names)
{
    vec_each (name, &names)
        if (!str_starts_with(*name, STR("-")) && !str_starts_with(*name, STR("/dev/")))
            strmap_insert(arena, &flow->files, file_key(arena, *name), NULL);
}

static bool names_file(Arena *arena, const PathFlow *flow, StrList names)
{
    vec_each (name, &names)
        if (flow->files.len > 0 && strmap_find(&flow->files, file_key(arena, *name)))
            return true;
    return false;
}

static bool is_operand(Str word)
{
    return !str_starts_with(word, STR("-")) && !text_is_among(word, "errexit pipefail");
}

static bool makes_xargs_take_lines(Str word)
{
    return text_is_among(str_head(word, 2), "-0 -d -I -i") || text_is_among(word, "-r0 --null") ||
           str_starts_with(word, STR("--delimiter"));
}

static bool keeps_find_from_printing(Str word)
{
    return text_is_among(word, "-print0 -printf -delete -exec -execdir");
}

static bool is_pattern_with_path(Str word)
{
    return has_path_that_splits(word) && str_contains(word, STR("*"));
}

static bool is_sed_replacement_with_path(Str word)
{
    str_consume(&word, STR("-e"));
    return word.len > 1 && word.ptr[0] == 's' && !is_in_name(word.ptr[1]) && has_path(word);
}

static bool is_split_argument(Str word)
{
    return str_contains(word, STR(PATH_SPLIT)) && assigned_name(word).len == 0;
}

/* Whether code in another language gives a shell a string with a path, as in system("rm ..."). */
static bool calls_shell_with_path(Arena *arena, Str code)
{
    bool is_every_call = str_contains(code, STR("shell=True"));
    while (code.len > 0) {
        Str callee = str_take_until(&code, '(');
        if (!is_every_call && !str_ends_with(callee, STR("system")) &&
            !str_ends_with(callee, STR("popen")))
            continue;
        Buf string = buf_new(arena);
        QuoteScanner s = {code};
        while (quote_scanner_next(&s) && s.quote)
            if (!s.is_delimiter)
                buf_add_byte(&string, s.byte);
        if (has_bare_path(buf_str(&string)))
            return true;
        code = s.rest;
    }
    return false;
}

typedef struct {
    Str name;
    StrList operands;
    bool gets_path;  /* On its standard input. */
    bool names_file; /* One of the operands holds a path. */
} Program;

static bool splits_path(Arena *arena, const PathFlow *flow, Program p)
{
    Str makefiles[] = {STR("Makefile"), STR("makefile"), STR("GNUmakefile")};
    vec_each (word, &p.operands)
        if (has_path(*word) && calls_shell_with_path(arena, *word))
            return true;
    if (path_flow_is_shell(p.name)) {
        vec_each (word, &p.operands)
            if (is_operand(*word))
                return names_file(arena, flow, (StrList){word, 1});
        return p.gets_path;
    }
    if (str_is(p.name, "xargs"))
        return (p.gets_path || p.names_file) && !any_word(p.operands, makes_xargs_take_lines);
    if (str_is(p.name, "make"))
        return p.names_file || names_file(arena, flow, (StrList){makefiles, COUNT_OF(makefiles)});
    /* A file is made executable so that something can run it. */
    return (text_is_among(p.name, "source . chmod") && p.names_file) ||
           names_file(arena, flow, (StrList){&p.name, 1});
}

static bool prints_path(Arena *arena, Program p)
{
    if (text_is_among(p.name, "echo printf"))
        return has_bare_path(str_join(arena, p.operands, STR(" ")));
    if (text_is_among(p.name, "dirname readlink realpath find"))
        return any_word(p.operands, has_path_that_splits) &&
               !any_word(p.operands, keeps_find_from_printing);
    if (str_is(p.name, "ls"))
        return any_word(p.operands, is_pattern_with_path);
    if (str_is(p.name, "sed") && any_word(p.operands, is_sed_replacement_with_path))
        return true;
    /* No name, or a closing word, is the end of a group of commands. */
    return (p.gets_path || p.names_file) &&
           (p.name.len == 0 ||
            text_is_among(p.name, "} done fi awk cat cut grep head sed sort tail tee uniq"));
}

bool path_flow_follow(Arena *arena, PathFlow *flow, const FlowCommand *command)
{
    StrList words = path_flow_skip_prefixes(command->words);
    Program p = {words.len ? path_name(words.items[0]) : (Str){0}, strlist_skip(words, 1)};
    p.gets_path = command->gets_path || names_file(arena, flow, command->inputs) ||
                  any_word(command->texts, has_bare_path);
    p.names_file = names_file(arena, flow, p.operands);
    flow->is_unsafe |=
        (!(command->has_script && path_flow_is_shell(p.name)) && splits_path(arena, flow, p)) ||
        (!text_is_among(p.name, "echo [[ case") && any_word(words, is_split_argument));
    bool prints = command->script_prints_path || prints_path(arena, p);
    if (prints)
        note_files(arena, flow, command->outputs);
    if ((prints && (str_is(p.name, "tee") || strlist_contains(p.operands, STR("-i")))) ||
        (p.names_file && text_is_among(p.name, "cp install ln mv")))
        note_files(arena, flow, strlist_skip(p.operands, p.operands.len - 1));
    return prints;
}
