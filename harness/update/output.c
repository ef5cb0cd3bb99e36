#include "harness/update/output.h"

#include "harness/check/blanks.h"

static bool is_name_byte(char c)
{
    return char_is_alnum(c) || char_is_in(c, "-$._");
}

Str output_name_at(Str text)
{
    Str rest = str_skip(text, 1);
    if (rest.len == 0 || !char_is_in(text.ptr[0], "%^@!#"))
        return (Str){0};
    size_t length = str_consume(&rest, STR("\"")) ? str_take_until(&rest, '"').len + 2
                    : char_is_digit(rest.ptr[0])  ? str_take_while(&rest, char_is_digit).len
                                                  : str_take_while(&rest, is_name_byte).len;
    return length > 0 ? str_head(text, length + 1) : (Str){0};
}

static void note_definition(Arena *arena, Output *output, Str line)
{
    line = str_trim_left(line);
    str_consume(&line, STR("attributes "));
    Str name = output_name_at(line), rest = str_skip(line, name.len);
    if (str_starts_with(line, STR("define ")))
        output->is_name_sigil['%'] = true;
    if (name.len == 0 || rest.len == 0)
        return;
    if (str_starts_with(rest, STR(" = type ")))
        strmap_insert(arena, &output->types, name, NULL);
    output->is_name_sigil[(uint8_t)name.ptr[0]] |=
        name.ptr[0] == '^' || str_starts_with(rest, STR(" = ")) ||
        (char_is_in(rest.ptr[0], ":,") && str_contains(rest, STR(" = ")));
}

Output output_open(Arena *arena, const GenerateSettings *settings, Str input, Str written,
                   bool keeps_blanks)
{
    Output output = {str_split(arena, input, '\n'), .keeps_blanks = keeps_blanks,
                     .dialect = dialect_open(arena, settings, input)};
    if (output.lines.len == 0)
        vec_push(arena, &output.lines, input.ptr ? input : STR(""));
    vec_each (line, &output.lines) {
        vec_push(arena, &output.written, written.len > 0 ? str_take_line(&written) : *line);
        note_definition(arena, &output, *line);
    }
    return output;
}

void output_close(Output *output)
{
    dialect_close(&output->dialect);
}

size_t output_line_at(const Output *output, const char *place)
{
    size_t low = 0;
    for (size_t high = output->lines.len; high - low > 1;) {
        size_t middle = low + (high - low) / 2;
        *(output->lines.items[middle].ptr <= place ? &low : &high) = middle;
    }
    return low;
}

Str output_written(const Output *output, Str part)
{
    size_t line = output_line_at(output, part.ptr);
    Str written = output->written.items[line];
    size_t start = (size_t)(part.ptr - output->lines.items[line].ptr);
    return output->keeps_blanks ? part
                                : str_slice(written, blanks_original_offset(written, start),
                                            blanks_original_offset(written, start + part.len));
}

Str output_checked(const Output *output, size_t line)
{
    return dialect_checked_part(&output->dialect, output->lines.items[line]);
}

bool output_function_around(const Output *output, size_t line, OutputFunction *function)
{
    for (size_t start = line + 1; output->dialect.rules[RULE_START].code && start-- > 0;)
        if (dialect_finds(&output->dialect, RULE_START, output->written.items[start], NULL))
            return dialect_function_at(&output->dialect, output->written, start, function) &&
                   line < function->end;
    return false;
}
