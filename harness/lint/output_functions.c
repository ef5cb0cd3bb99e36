#include "harness/lint/output_functions.h"

#include "base/text.h"

static const char opening_words[] =
    "define func func.func llvm.func gpu.func tt.func sil def fn function";

/* Assembly names a function in a few directives before its label. */
enum { MAX_PREAMBLE_LINES = 8 };

/* The name of the function that the line opens, or an empty slice. */
typedef Str NameReader(Str line);

bool output_function_is_name_char(char c)
{
    return char_is_alnum(c) || char_is_in(c, "_.$");
}

static Str name_in_mir(Str line)
{
    return str_consume(&line, STR("name:")) ? str_trim(line) : (Str){0};
}

static Str name_after_keyword(Str line)
{
    line = str_trim_left(line);
    if (!text_is_among(str_take_until(&line, ' '), opening_words))
        return (Str){0};
    size_t at = str_find_byte(line, '@');
    line = str_skip(line, at == STR_NOT_FOUND ? 0 : at + 1);
    return str_take_while(&line, output_function_is_name_char);
}

static Str name_in_disassembly(Str line)
{
    str_take_while(&line, char_is_alnum);
    return str_consume(&line, STR(" <")) && str_consume_suffix(&line, STR(">:")) ? line : (Str){0};
}

static Str name_in_assembly(Str line)
{
    Str name = str_take_while(&line, output_function_is_name_char);
    bool is_local = name.len == 0 || char_is_in(name.ptr[0], ".$0123456789") ||
                    (name.ptr[0] == 'L' && char_is_digit(str_end(name)[-1]));
    bool is_label = str_consume(&line, STR(":")) &&
                    (str_trim(line).len == 0 || !char_is_alnum(str_trim(line).ptr[0]));
    return is_label && !is_local ? name : (Str){0};
}

static const char *start_of_preamble(Str before, Str name)
{
    const char *start = str_end(before);
    for (size_t i = 0; i < MAX_PREAMBLE_LINES && str_consume_suffix(&before, STR("\n")); i++) {
        Str line = str_last_line(before);
        Str text = str_trim(line);
        before.len -= line.len;
        if (text.len > 0 && char_is_alpha(text.ptr[0]))
            break;
        if (str_contains(line, name) && !str_starts_with(text, STR(".size")) &&
            !str_starts_with(text, STR(".file")))
            start = line.ptr;
    }
    return start;
}

/* A label with only directives below it is data. */
static bool has_instruction(const OutputFunction *function)
{
    for (Str rest = str_skip(function->text, function->head.len); rest.len > 0;) {
        Str line = str_take_line(&rest), text = str_trim(line);
        if (text.len > 0 && text.ptr > line.ptr && char_is_alpha(text.ptr[0]))
            return true;
    }
    return false;
}

static OutputFunctions find_with(Arena *arena, Str output, NameReader *read_name)
{
    OutputFunctions functions = {0};
    const char *floor = output.ptr;
    for (Str rest = output; rest.len > 0;) {
        Str line = str_take_line(&rest), name = read_name(line);
        Str *open = functions.len > 0 && str_end(vec_last(&functions)->text) == str_end(output)
                        ? &vec_last(&functions)->text
                        : NULL;
        if (open && read_name == name_after_keyword && str_is(line, "}"))
            *open = str_between(open->ptr, str_end(line));
        if (name.len == 0)
            continue;
        const char *start = read_name == name_in_assembly
                                ? start_of_preamble(str_between(floor, line.ptr), name)
                                : line.ptr;
        if (open)
            *open = str_between(open->ptr, start);
        vec_push(arena, &functions,
                 (OutputFunction){name, str_between(start, str_end(line)),
                                  str_between(start, str_end(output))});
        floor = rest.ptr;
    }
    return functions;
}

OutputFunctions output_functions_find(Arena *arena, Str output)
{
    /* MIR begins with the IR that it came from. */
    bool is_mir = str_contains(output, STR("\nbody:"));
    OutputFunctions functions = find_with(arena, output, is_mir ? name_in_mir : name_after_keyword);
    if (functions.len == 0)
        functions = find_with(arena, output, name_in_disassembly);
    if (functions.len > 0)
        return functions;
    OutputFunctions labels = find_with(arena, output, name_in_assembly);
    vec_each (label, &labels)
        if (has_instruction(label))
            vec_push(arena, &functions, *label);
    return functions;
}
