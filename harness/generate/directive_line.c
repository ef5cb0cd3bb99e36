#include "harness/generate/directive_line.h"

static bool is_not_blank(char c)
{
    return !char_is_blank(c);
}

DirectiveLine directive_line_at(Str text, const char *prefix)
{
    text = str_skip_bom(text);
    Str before = str_between(text.ptr, prefix), after = str_between(prefix, str_end(text));
    DirectiveLine line = {.leader = str_last_line(before)};
    Str pattern = str_take_line(&after);
    line.ending = str_between(str_end(pattern), after.ptr);
    line.whole = str_between(line.leader.ptr, after.ptr);
    str_take_until(&pattern, ':');
    line.gap = str_take_while(&pattern, char_is_blank);

    /* Of several words before the prefix, the last opens the comment. */
    Str rest = str_trim(line.leader), last = rest;
    bool has_code = false;
    for (; rest.len > 0; rest = str_trim_left(rest)) {
        for (const char *at = last.ptr; at < rest.ptr; at++)
            has_code |= !char_is_in(*at, " \t#;/*!");
        last = str_take_while(&rest, is_not_blank);
    }
    if (has_code) {
        line.code = str_trim_right(str_between(line.leader.ptr, last.ptr));
        line.leader = str_between(last.ptr, prefix);
    }
    return line;
}

Str directive_line_removal(const DirectiveLine *line)
{
    return line->code.len > 0 ? str_between(str_end(line->code), line->ending.ptr) : line->whole;
}

Str line_ending_of(Str text)
{
    size_t end = str_find_byte(text, '\n');
    return end != STR_NOT_FOUND && end > 0 && text.ptr[end - 1] == '\r' ? STR("\r\n") : STR("\n");
}
