#include "base/help.h"

enum { WIDTH = 80, HELP_COLUMN = 30 };

/* Fills lines from `indent`, where the first is taken to stand already. */
static void add_wrapped(Buf *out, Str text, size_t indent)
{
    for (size_t column = indent; text.len > 0;) {
        Str word = str_take_until(&text, ' ');
        if (column > indent && column + 1 + word.len > WIDTH) {
            buf_add_byte(out, '\n');
            buf_add_repeated(out, ' ', indent);
            column = indent;
        } else if (column > indent) {
            buf_add_byte(out, ' ');
            column++;
        }
        buf_add(out, word);
        column += word.len;
    }
    buf_add_byte(out, '\n');
}

/* Completes the row that began at `row_start`. */
static void add_explanation(Buf *out, size_t row_start, Str text)
{
    size_t column = out->len - row_start;
    if (column + 2 > HELP_COLUMN) {
        buf_add_byte(out, '\n');
        column = 0;
    }
    buf_add_repeated(out, ' ', HELP_COLUMN - column);
    add_wrapped(out, text, HELP_COLUMN);
}

void help_add_synopsis(Buf *out, const Option *option)
{
    Str name = {0};
    for (Str names = str_from(option->names); names.len > 0;) {
        name = str_take_until(&names, ' ');
        buf_printf(out, "%s%.*s%s", help_dashes(name), STR_ARG(name), names.len ? ", " : "");
    }
    if (option->kind == OPTION_OPTIONAL_TEXT)
        buf_printf(out, "[=%s]", option->value);
    else if (option->kind == OPTION_GLUED_LIST)
        buf_add_c(out, option->value);
    else if (option->value)
        buf_printf(out, "%c%s", name.len == 1 ? ' ' : '=', option->value);
}

static void add_group(Buf *out, const OptionGroup *group)
{
    buf_printf(out, "\n%s:\n", group->title);
    for (const Option *option = group->options; option->names; option++) {
        size_t row_start = out->len;
        buf_add(out, STR("  "));
        help_add_synopsis(out, option);
        Str status = option->kind == OPTION_REFUSED ? STR("Not supported. ") : STR("");
        add_explanation(out, row_start, str_concat(out->arena, status, str_from(option->help)));
    }
}

void help_add_command(Buf *out, const CommandSpec *spec)
{
    buf_printf(out, "Usage: %s%s%s%s\n\n", spec->name, spec->groups ? " [FLAGS]" : "",
               *spec->operands ? " " : "", spec->operands);
    add_wrapped(out, str_from(spec->summary), 0);
    for (Str paragraphs = str_from(spec->description); paragraphs.len > 0;) {
        buf_add_byte(out, '\n');
        add_wrapped(out, str_take_line(&paragraphs), 0);
    }
    for (const OptionGroup *group = spec->groups; group && group->options; group++)
        add_group(out, group);
}

void help_add_commands(Buf *out, const CommandSpec *const *commands)
{
    buf_add(out, STR("\nCommands, each with its own --help:\n"));
    for (; *commands; commands++) {
        size_t row_start = out->len;
        buf_printf(out, "  %s", (*commands)->name);
        add_explanation(out, row_start, str_from((*commands)->summary));
    }
}

void help_add_version(Buf *out, Str program)
{
    buf_printf(out, "%.*s " PROJECT_VERSION "\n", STR_ARG(program));
}

bool help_answer(Buf *out, const CommandSpec *spec, const ParsedOptions *parsed)
{
    Str name = str_from(spec->name);
    if (parsed->help)
        help_add_command(out, spec);
    else if (parsed->version)
        help_add_version(out, str_take_until(&name, ' '));
    return parsed->help || parsed->version;
}
