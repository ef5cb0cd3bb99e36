#include "harness/explain/rows.h"

#include "harness/cause/change.h"

enum { MAX_DIFF_LINES = 14, MAX_MISSING_IN_A_ROW = 3, MAX_KEPT_MARKS = 8 };

Str line_around(Str text, const char *at)
{
    size_t last_break = str_find_last_byte(str_between(text.ptr, at), '\n');
    Str rest = str_skip(text, last_break == STR_NOT_FOUND ? 0 : last_break + 1);
    return str_take_until(&rest, '\n');
}

Str line_after(Str text, Str line)
{
    return str_end(text) - str_end(line) > 1 ? line_around(text, str_end(line) + 1) : (Str){0};
}

StrList row_marks(Arena *arena, const Row *row, int side)
{
    StrList marks = {0};
    vec_each (change, &row->changes)
        if (change->sides[side].len > 0 || side == SIDE_ACTUAL)
            vec_push(arena, &marks, change->sides[side]);
    return marks;
}

Cause row_cause(Arena *arena, const Row *row)
{
    Str expected = row->sides[SIDE_EXPECTED], actual = row->sides[SIDE_ACTUAL];
    if (!expected.ptr || !actual.ptr)
        return cause_of_lines(arena, expected, actual);
    return row->is_alike ? cause_of_changes(arena, row->changes, actual)
                         : cause_of_replacement(arena, expected, actual);
}

/* A diff's signs stand in a column of their own, so the indentation goes. */
static void add_side(StyledText *text, const Row *row, int side, const char *sign)
{
    Str line = row->sides[side];
    Str label = str_format(text->arena, "%s:%zu", side == SIDE_EXPECTED ? "check" : "input",
                           row->numbers[side]);
    bool underlines = side == SIDE_ACTUAL && row->is_alike;
    styled_add_signed_row(text, label,
                          (SignedRow){sign, str_trim_left(line), row_marks(text->arena, row, side),
                                      side == SIDE_EXPECTED ? INK_EXPECTED : INK_ACTUAL,
                                      underlines});
}

/* Returns how many lines of the two sides it added. */
static size_t add_row(StyledText *text, const Row *row)
{
    bool shows_expected = row->differs && row->sides[SIDE_EXPECTED].ptr;
    bool shows_actual = row->sides[SIDE_ACTUAL].ptr;
    if (shows_expected)
        add_side(text, row, SIDE_EXPECTED, "- ");
    if (shows_actual)
        add_side(text, row, SIDE_ACTUAL, row->differs ? "+ " : "  ");
    return (size_t)shows_expected + shows_actual + row->is_alike;
}

static bool is_missing(const Row *row)
{
    return row->differs && !row->sides[SIDE_ACTUAL].ptr;
}

/* A row that holds shows where a difference starts, or what came in place of a missing line. */
static bool is_context(Rows rows, size_t i)
{
    const Row *row = &rows.items[i];
    return (i + 1 < rows.len && row[1].differs && row->sides[SIDE_EXPECTED].ptr) ||
           (i > 0 && is_missing(row - 1));
}

void rows_add_diff(StyledText *text, Rows rows)
{
    size_t shown = 0, i = 0;
    for (; i < rows.len && shown + !rows.items[i].differs < MAX_DIFF_LINES; i++) {
        size_t missing = 0;
        while (i + missing < rows.len && is_missing(&rows.items[i + missing]))
            missing++;
        if (rows.items[i].differs || is_context(rows, i))
            shown += add_row(text, &rows.items[i]);
        if (missing > MAX_MISSING_IN_A_ROW) {
            styled_add_row(text, STR(""),
                           str_format(text->arena, "- ... and the next %zu", missing - 1));
            shown++;
            i += missing - 1;
        }
    }
    while (i < rows.len && !rows.items[i].differs)
        i++;
    if (i < rows.len)
        styled_add_row(text, STR(""), STR("... and more"));
}

static ComparedLine keep_side(Arena *kept, Arena *scratch, const Row *row, int side)
{
    ComparedLine line = {row->numbers[side]};
    Str whole = row->sides[side];
    if (!whole.ptr)
        return line;
    StrList marks = row_marks(scratch, row, side), parts = {0};
    Str rest = styled_excerpt(whole, marks);
    Str lead = str_concat(scratch, side == SIDE_EXPECTED ? row->head : STR(""),
                          rest.ptr > whole.ptr ? STR("...") : STR(""));
    vec_each (mark, &marks) {
        if (mark->len == 0 || mark->ptr < rest.ptr || mark->ptr >= str_end(rest) ||
            parts.len == (size_t)2 * MAX_KEPT_MARKS)
            continue;
        size_t start = (size_t)(mark->ptr - rest.ptr);
        vec_push(scratch, &parts, str_concat(scratch, lead, str_head(rest, start)));
        vec_push(scratch, &parts, str_slice(rest, start, start + mark->len));
        rest = str_skip(rest, start + mark->len);
        lead = STR("");
    }
    Str tail = str_concat(scratch, rest, str_end(rest) < str_end(whole) ? STR("...") : STR(""));
    vec_push(scratch, &parts, str_concat(scratch, lead, tail));
    line.parts = (StrList){NEW_ARRAY(kept, Str, parts.len), parts.len, parts.len};
    for (size_t i = 0; i < parts.len; i++)
        line.parts.items[i] = str_copy(kept, parts.items[i]);
    return line;
}

ComparedRows rows_keep(Arena *kept, Rows rows)
{
    size_t count = MIN_OF(rows.len, MAX_ROWS);
    ComparedRows copy = {NEW_ARRAY(kept, ComparedRow, count), count, count};
    Arena scratch = {0};
    for (size_t i = 0; i < count; i++)
        copy.items[i] = (ComparedRow){{keep_side(kept, &scratch, &rows.items[i], SIDE_EXPECTED),
                                       keep_side(kept, &scratch, &rows.items[i], SIDE_ACTUAL)},
                                      rows.items[i].differs};
    arena_free(&scratch);
    return copy;
}
