#include "base/options.h"

#include "base/file.h"
#include "base/help.h"
#include "base/text.h"

#include <errno.h>
#include <unistd.h>

enum { MAX_FILE_DEPTH = 32, MAX_EXPANDED_FILES = 10000 };

typedef struct {
    Arena *arena;
    const CommandSpec *spec;
    Str program;
    StrList rest;
    char *target;
    ParsedOptions *parsed;
    Diag *diag;
} Parser;

/* An option under one of its names. */
typedef struct {
    const Option *option;
    Str name;
    void *field;
} Flag;

typedef bool NameTest(const Option *option, Str name, Str written);

static bool is_same(const Option *option, Str name, Str written)
{
    (void)option;
    return str_eq(name, written);
}

static bool is_abbreviated(const Option *option, Str name, Str written)
{
    (void)option;
    return name.len > 1 && written.len > 0 && str_starts_with(name, written);
}

static bool is_glued(const Option *option, Str name, Str written)
{
    return option->kind == OPTION_GLUED_LIST && str_starts_with(written, name);
}

/* Returns how many options pass the test, and the first of them. `names` may be NULL. */
static size_t find_flags(const Parser *p, Str written, NameTest *test, Flag *first, StrList *names)
{
    size_t count = 0;
    for (const OptionGroup *group = p->spec->groups; group && group->options; group++) {
        for (const Option *option = group->options; option->names; option++) {
            bool counted = false;
            for (Str rest = str_from(option->names); rest.len > 0;) {
                Str name = str_take_until(&rest, ' ');
                if (test && !test(option, name, written))
                    continue;
                if (count == 0)
                    *first = (Flag){option, name, p->target + group->offset + option->offset};
                if (names)
                    vec_push(p->arena, names, name);
                count += !counted;
                counted = true;
            }
        }
    }
    return count;
}

PRINTF_LIKE(2) static bool fail(const Parser *p, const char *format, ...)
{
    Buf message = buf_new(p->arena);
    buf_printf(&message, "%.*s: %s", STR_ARG(p->program),
               p->spec->style == STYLE_GNU ? "error: " : "");
    va_list arguments;
    va_start(arguments, format);
    buf_vprintf(&message, format, arguments);
    va_end(arguments);
    text_add_visible(&p->diag->text, buf_str(&message));
    buf_add_byte(&p->diag->text, '\n');
    p->diag->errors++;
    return false;
}

/* Says what is wrong with a flag, in LLVM's words or in ours as the style demands. */
static bool fail_flag(const Parser *p, Flag flag, Str llvm_words, Str own_words)
{
    const char *dashes = help_dashes(flag.name);
    if (p->spec->style == STYLE_LLVM)
        return fail(p, "for the %s%.*s option: %.*s", dashes, STR_ARG(flag.name),
                    STR_ARG(llvm_words));
    return fail(p, "%s%.*s %.*s", dashes, STR_ARG(flag.name), STR_ARG(own_words));
}

static bool fail_value(const Parser *p, Flag flag, Str value, const char *llvm_type, Str wanted)
{
    return fail_flag(
        p, flag,
        str_format(p->arena, "'%.*s' value invalid for %s argument!", STR_ARG(value), llvm_type),
        str_format(p->arena, "takes %.*s, not '%.*s'", STR_ARG(wanted), STR_ARG(value)));
}

static bool fail_unknown(const Parser *p, Str word, Str name)
{
    StrList names = {0};
    Flag unused;
    find_flags(p, name, NULL, &unused, &names);
    Str closest = name.len > 2 ? text_closest(name, names) : (Str){0};
    if (p->spec->style == STYLE_LLVM)
        fail(p, "Unknown command line argument '%.*s'.  Try: '%.*s --help'", STR_ARG(word),
             STR_ARG(p->program));
    else
        fail(p, "unknown flag '%.*s'; see '%.*s --help'", STR_ARG(word), STR_ARG(p->program));
    if (closest.len > 0)
        buf_printf(&p->diag->text, "%.*s: Did you mean '%s%.*s'?\n", STR_ARG(p->program),
                   help_dashes(closest), STR_ARG(closest));
    return false;
}

static bool store_switch(const Parser *p, Flag flag, Str value)
{
    bool on = value.len == 0 || str_is(value, "1") || str_is(value, "true") ||
              str_is(value, "True") || str_is(value, "TRUE");
    if (!on && !str_is(value, "0") && !str_is(value, "false") && !str_is(value, "False") &&
        !str_is(value, "FALSE"))
        return fail(
            p, "for the %s%.*s option: '%.*s' is invalid value for boolean argument! Try 0 or 1",
            help_dashes(flag.name), STR_ARG(flag.name), STR_ARG(value));
    *(bool *)flag.field = on;
    return true;
}

static bool store_choice(const Parser *p, Flag flag, Str value)
{
    Str choices = str_from(flag.option->value);
    for (int position = 0; choices.len > 0; position++) {
        if (str_eq(str_take_until(&choices, '|'), value)) {
            if (!flag.option->keeps_greatest || position > *(int *)flag.field)
                *(int *)flag.field = position;
            return true;
        }
    }
    return fail_flag(
        p, flag, str_format(p->arena, "Cannot find option named '%.*s'!", STR_ARG(value)),
        str_format(p->arena, "takes %s, not '%.*s'", flag.option->value, STR_ARG(value)));
}

static bool store_integer(const Parser *p, Flag flag, Str value)
{
    bool narrow = flag.option->kind == OPTION_U32;
    uint64_t number;
    if (!str_to_u64_radix(value, p->spec->style == STYLE_LLVM ? 0 : 10, &number) ||
        number < (uint64_t)flag.option->constant || (narrow && number > UINT32_MAX))
        return fail_value(
            p, flag, value, narrow ? "uint" : "ulong",
            str_format(p->arena, "a whole number of at least %d", flag.option->constant));
    if (flag.option->keeps_greatest && number < *(uint32_t *)flag.field)
        return true;
    if (narrow)
        *(uint32_t *)flag.field = (uint32_t)number;
    else
        *(uint64_t *)flag.field = number;
    return true;
}

static bool store(const Parser *p, Flag flag, Str value)
{
    switch (flag.option->kind) {
    case OPTION_SWITCH:
        return store_switch(p, flag, value);
    case OPTION_SWITCH_OFF:
        *(bool *)flag.field = false;
        return true;
    case OPTION_CONSTANT:
        *(int *)flag.field = flag.option->constant;
        return true;
    case OPTION_CHOICE:
        return store_choice(p, flag, value);
    case OPTION_U32:
    case OPTION_U64:
        return store_integer(p, flag, value);
    case OPTION_REAL:
        return str_to_double(value, flag.field) ||
               fail_value(p, flag, value, "floating point", STR("a number"));
    case OPTION_TEXT:
    case OPTION_OPTIONAL_TEXT:
        *(Str *)flag.field = value.ptr ? value : STR("");
        return true;
    case OPTION_COMMA_LIST:
        for (size_t items = str_count_byte(value, ',') + 1; items > 0; items--)
            vec_push(p->arena, (StrList *)flag.field, str_take_until(&value, ','));
        return true;
    case OPTION_LIST:
    case OPTION_GLUED_LIST:
        vec_push(p->arena, (StrList *)flag.field, value);
        return true;
    case OPTION_NO_EFFECT:
        return true;
    case OPTION_REFUSED:
        break;
    }
    return fail(p, "%s%.*s is not supported. %s", help_dashes(flag.name), STR_ARG(flag.name),
                flag.option->help);
}

bool option_takes_value(const Option *option)
{
    return option->value && option->kind != OPTION_OPTIONAL_TEXT && option->kind != OPTION_REFUSED;
}

static bool allows_value(const Parser *p, const Option *option)
{
    bool is_llvm_switch = p->spec->style == STYLE_LLVM &&
                          (option->kind == OPTION_SWITCH || option->kind == OPTION_NO_EFFECT);
    return option->value || option->kind == OPTION_REFUSED || is_llvm_switch;
}

/* `value.ptr` is NULL when none was attached to the flag. */
static bool apply(Parser *p, Flag flag, Str value)
{
    if (value.ptr && !allows_value(p, flag.option))
        return fail_flag(
            p, flag,
            str_format(p->arena, "does not allow a value! '%.*s' specified.", STR_ARG(value)),
            STR("takes no value"));
    if (!value.ptr && option_takes_value(flag.option)) {
        if (p->rest.len == 0 || flag.option->kind == OPTION_GLUED_LIST)
            return fail_flag(p, flag, STR("requires a value!"), STR("needs a value"));
        value = p->rest.items[0];
        p->rest = strlist_skip(p->rest, 1);
    }
    vec_push(p->arena, &p->parsed->given, flag.option);
    return store(p, flag, value);
}

static bool take_standard_flag(const Parser *p, Str name)
{
    if (str_is(name, "help") || str_is(name, "h"))
        return p->parsed->help = true;
    if (str_is(name, "version"))
        return p->parsed->version = true;
    return false;
}

static bool parse_long(Parser *p, Str word, Str written)
{
    Str name = str_head(written, str_find_byte(written, '='));
    Str value = name.len < written.len ? str_skip(written, name.len + 1) : (Str){0};
    Flag flag;
    if (find_flags(p, name, is_same, &flag, NULL) && flag.option->kind != OPTION_GLUED_LIST)
        return apply(p, flag, value);
    if (take_standard_flag(p, name))
        return true;
    if (find_flags(p, written, is_glued, &flag, NULL))
        return apply(p, flag,
                     written.len > flag.name.len ? str_skip(written, flag.name.len) : (Str){0});
    StrList names = {0};
    size_t count =
        p->spec->style == STYLE_GNU ? find_flags(p, name, is_abbreviated, &flag, &names) : 0;
    if (count > 1)
        return fail(p, "--%.*s could be --%s", STR_ARG(name),
                    str_join(p->arena, names, STR(" or --")).ptr);
    return count ? apply(p, flag, value) : fail_unknown(p, word, name);
}

static bool parse_letters(Parser *p, Str word, Str letters)
{
    while (letters.len > 0) {
        Str letter = str_head(letters, 1);
        letters = str_skip(letters, 1);
        Flag flag;
        if (!find_flags(p, letter, is_same, &flag, NULL)) {
            if (!take_standard_flag(p, letter))
                return fail_unknown(p, word, str_skip(word, 1));
        } else if (option_takes_value(flag.option) && letters.len > 0) {
            str_consume(&letters, STR("="));
            return apply(p, flag, letters);
        } else if (!apply(p, flag, (Str){0})) {
            return false;
        }
    }
    return true;
}

bool options_parse(Arena *arena, const CommandSpec *spec, Str program, StrList args, void *target,
                   ParsedOptions *parsed, Diag *diag)
{
    Parser p = {arena, spec, program, args, target, parsed, diag};
    while (p.rest.len > 0) {
        Str word = p.rest.items[0], written = word;
        p.rest = strlist_skip(p.rest, 1);
        if (str_is(word, "--")) {
            strlist_append(arena, &parsed->operands, p.rest);
            break;
        }
        if (word.len < 2 || !str_consume(&written, STR("-"))) {
            vec_push(arena, &parsed->operands, word);
            continue;
        }
        bool is_long = str_consume(&written, STR("-")) || spec->style == STYLE_LLVM;
        if (!(is_long ? parse_long(&p, word, written) : parse_letters(&p, word, written)))
            return false;
    }
    return true;
}

size_t options_count(const ParsedOptions *parsed, const char *name)
{
    size_t count = 0;
    vec_each (option, &parsed->given)
        count += text_is_among(str_from(name), (*option)->names);
    return count;
}

typedef struct {
    Arena *arena;
    OptionFileReader *reader;
    void *context;
    StrList words;
    size_t files;
    Diag *diag;
} Expansion;

static bool expand(Expansion *e, StrList args, size_t depth)
{
    vec_each (word, &args) {
        Str path = *word, text = {0};
        int error = ENOENT;
        if (str_consume(&path, STR("@")) && path.len > 0)
            error = e->reader ? e->reader(e->context, e->arena, path, &text)
                              : file_read(e->arena, path, &text);
        if (error == ENOENT)
            vec_push(e->arena, &e->words, *word);
        else if (error)
            return diag_fail(e->diag, "cannot read the arguments in '%.*s': %s", STR_ARG(path),
                             file_error(error));
        else if (depth == MAX_FILE_DEPTH || ++e->files > MAX_EXPANDED_FILES)
            return diag_fail(e->diag, "recursive expansion of: '%.*s'", STR_ARG(path));
        else if (!expand(e, text_split_words(e->arena, str_skip_bom(text)), depth + 1))
            return false;
    }
    return true;
}

bool options_expand_files(Arena *arena, StrList *args, OptionFileReader *reader, void *context,
                          Diag *diag)
{
    Expansion expansion = {.arena = arena, .reader = reader, .context = context, .diag = diag};
    if (!expand(&expansion, *args, 0))
        return false;
    *args = expansion.words;
    return true;
}

bool options_parse_main(Arena *arena, const CommandSpec *spec, StrList args, void *target,
                        ParsedOptions *parsed, int *status)
{
    Diag diag = diag_new(arena);
    if (!options_expand_files(arena, &args, NULL, NULL, &diag) ||
        !options_parse(arena, spec, str_from(spec->name), args, target, parsed, &diag)) {
        diag_flush(&diag);
        *status = spec->style == STYLE_LLVM ? 1 : 2;
        return false;
    }
    Buf out = buf_new(arena);
    if (!help_answer(&out, spec, parsed))
        return true;
    *status = file_write_all(STDOUT_FILENO, buf_str(&out)) != 0;
    return false;
}
