/* The names and places of a directive and its parts. */
#include "harness/check/blanks.h"
#include "harness/check/scan.h"

Str check_directive_name(Arena *arena, const CheckDirective *directive)
{
    static const char *const suffixes[] = {
        [CHECK_PLAIN] = "",       [CHECK_NEXT] = "-NEXT", [CHECK_SAME] = "-SAME",
        [CHECK_EMPTY] = "-EMPTY", [CHECK_NOT] = "-NOT",   [CHECK_DAG] = "-DAG",
        [CHECK_LABEL] = "-LABEL"};
    if (directive->kind == CHECK_END)
        return STR("implicit EOF");
    return str_format(arena, "%.*s%s%s", STR_ARG(directive->prefix->name),
                      directive->count > 1 ? "-COUNT" : suffixes[directive->kind],
                      directive->is_literal ? "{LITERAL}" : "");
}

Str check_directive_head(const CheckDirective *directive)
{
    const char *file_start = directive->prefix->source->text.ptr, *end = directive->written.ptr;
    if (directive->line == 0)
        return (Str){end, 0};
    while (end > file_start && char_is_blank(end[-1]))
        end--;
    /* The colon is in the pattern if it ends the file. */
    const char *start = end - (end[-1] == ':');
    if (start < end && directive->is_literal)
        while (*start != '{')
            start--;
    while (start > file_start && check_is_prefix_byte(start[-1]))
        start--;
    return str_between(start, end);
}

Str check_piece_text(const CheckDirective *directive, size_t index)
{
    size_t offset = 0;
    for (size_t i = 0; i < index; i++)
        offset += directive->pieces[i].length;
    return str_slice(directive->text, offset, offset + directive->pieces[index].length);
}

Str check_written(const CheckDirective *directive, Str part)
{
    Str written = directive->written;
    if (directive->text.ptr == written.ptr)
        return part;
    size_t offset = (size_t)(part.ptr - directive->text.ptr);
    return str_slice(written, blanks_original_offset(written, offset),
                     blanks_original_offset(written, offset + part.len));
}
