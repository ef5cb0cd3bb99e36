/* One page in roff for a program and all its commands. */
#include "base/help.h"
#include "base/manual.h"

static void add_escaped(Buf *out, Str text)
{
    static const char *const escapes[UINT8_MAX + 1] = {
        ['\\'] = "\\e",  ['-'] = "\\-",   ['\''] = "\\(aq", ['"'] = "\\(dq",
        ['`'] = "\\(ga", ['^'] = "\\(ha", ['~'] = "\\(ti",
    };
    for (size_t i = 0; i < text.len; i++) {
        const char *escape = escapes[(uint8_t)text.ptr[i]];
        if (escape)
            buf_add_c(out, escape);
        else
            buf_add_byte(out, text.ptr[i]);
    }
}

/* `request` is what the line starts with. */
static void add_line(Buf *out, const char *request, Str text)
{
    buf_add_c(out, request);
    if (str_starts_with(text, STR(".")))
        buf_add(out, STR("\\&"));
    add_escaped(out, text);
    buf_add_byte(out, '\n');
}

static void add_usage(Buf *out, const CommandSpec *spec)
{
    add_line(out, ".B ", str_from(spec->name));
    Str rest =
        str_trim(str_format(out->arena, "%s%s", spec->groups ? "[FLAGS] " : "", spec->operands));
    if (rest.len > 0)
        add_line(out, "", rest);
    buf_add(out, STR(".br\n"));
}

static void add_option(Buf *out, const Option *option)
{
    Buf synopsis = buf_new(out->arena);
    help_add_synopsis(&synopsis, option);
    add_line(out, ".TP\n.B ", buf_str(&synopsis));
    if (option->kind == OPTION_REFUSED)
        buf_add(out, STR("Not supported.\n"));
    add_line(out, "", str_from(option->help));
}

static void add_details(Buf *out, const CommandSpec *spec)
{
    Str summary = str_from(spec->summary);
    str_consume_suffix(&summary, STR("."));
    add_line(out, "", str_concat(out->arena, summary, STR(".")));
    for (Str paragraphs = str_from(spec->description); paragraphs.len > 0;)
        add_line(out, ".PP\n", str_take_line(&paragraphs));
    for (const OptionGroup *group = spec->groups; group && group->options; group++) {
        add_line(out, ".SS ", str_from(group->title));
        for (const Option *option = group->options; option->names; option++)
            add_option(out, option);
    }
}

static Str in_capitals(Arena *arena, Str text)
{
    Buf capitals = buf_new(arena);
    for (size_t i = 0; i < text.len; i++)
        buf_add_byte(&capitals,
                     char_is_alpha(text.ptr[i]) ? (char)(text.ptr[i] & ~0x20) : text.ptr[i]);
    return buf_str(&capitals);
}

void manual_add_page(Buf *out, const Manual *manual)
{
    Arena *arena = out->arena;
    Str name = manual_program_name(manual), summary = str_from(manual->program->summary);
    str_consume_suffix(&summary, STR("."));
    buf_printf(out, ".TH %s 1 \"\" \"%.*s " PROJECT_VERSION "\" \"User Commands\"\n.nh\n.ad l\n",
               in_capitals(arena, name).ptr, STR_ARG(name));
    add_line(out, ".SH NAME\n", str_format(arena, "%.*s - %.*s", STR_ARG(name), STR_ARG(summary)));
    buf_add(out, STR(".SH SYNOPSIS\n"));
    add_usage(out, manual->program);
    for (const CommandSpec *const *command = manual->commands; *command; command++)
        if (*command != manual->program)
            add_usage(out, *command);
    buf_add(out, STR(".SH DESCRIPTION\n"));
    add_details(out, manual->program);
    for (const CommandSpec *const *command = manual->commands; *command; command++) {
        if (*command == manual->program)
            continue;
        add_line(out, ".SH ", in_capitals(arena, str_from((*command)->name)));
        add_details(out, *command);
    }
}
