#include "harness/builtins/split_parse.h"

#include "base/map.h"
#include "base/text.h"

/* A separator is "//" or any one byte, then "--- ", then the name. */
static bool read_separator(Str line, Str *name)
{
    *name = str_skip(line, str_starts_with(line, STR("//")) ? 2 : 1);
    return str_consume(name, STR("--- "));
}

/* A CR counts as part of a line end only before an LF. */
static Str take_line(Str *text)
{
    size_t before = text->len;
    Str line = str_take_until(text, '\n');
    if (line.len < before)
        str_consume_suffix(&line, STR("\r"));
    return line;
}

/* In split-file's format, which has no column. */
static void report(Diag *diag, const Source *source, size_t line, const char *severity, Str message)
{
    text_add_visible(&diag->text, source->name);
    buf_printf(&diag->text, ":%zu: %s: ", line, severity);
    text_add_visible(&diag->text, message);
    buf_add_byte(&diag->text, '\n');
}

static Str find_name_problem(Arena *arena, StrMap *seen, Str line, Str name)
{
    if (name.len == 0)
        return STR("empty part name");
    if (str_trim(name).len != name.len)
        return STR("part name cannot have leading or trailing space");
    bool added;
    strmap_insert(arena, seen, name, &added);
    return added ? (Str){0} : str_format(arena, "'%.*s' occurs more than once", STR_ARG(line));
}

static void warn_of_hidden_separator(const Source *source, Diag *diag)
{
    Str text = str_skip_bom(source->text), name;
    if (text.len < source->text.len && read_separator(take_line(&text), &name))
        report(diag, source, 1, "warning",
               STR("a byte order mark keeps this line from being a separator"));
}

bool split_parse(Arena *arena, const Source *source, SplitParts *parts, Diag *diag)
{
    size_t errors_before = diag->errors;
    StrMap seen = {0};
    Str rest = str_head(source->text, str_find_byte(source->text, '\0'));
    *parts = (SplitParts){0};
    warn_of_hidden_separator(source, diag);
    for (size_t number = 1; rest.len > 0; number++) {
        Str line = take_line(&rest), name;
        if (!read_separator(line, &name))
            continue;
        Str problem = find_name_problem(arena, &seen, line, name);
        if (problem.len > 0) {
            report(diag, source, number, "error", problem);
            diag->errors++;
        }
        if (parts->len > 0)
            vec_last(parts)->body = str_between(vec_last(parts)->body.ptr, line.ptr);
        vec_push(arena, parts,
                 (SplitPart){name, str_between(rest.ptr, str_end(source->text)), number});
    }
    return diag->errors == errors_before;
}
