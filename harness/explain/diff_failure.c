#include "harness/explain/diff_failure.h"

#include "harness/cause/change.h"

enum { DIFF_CONTEXT = 2, DIFF_LINES = 16 };

typedef struct {
    Arena *arena;
    const LineDiff *diff;
    size_t of_side[SIDE_COUNT]; /* Which of diff's operands each side is. */
    Rows rows;
} RowMaker;

/* `lines` are indices by diff's operand, or STR_NOT_FOUND. */
static void add_row(RowMaker *maker, const size_t lines[2], bool differs)
{
    Row row = {.differs = differs};
    for (int side = 0; side < SIDE_COUNT; side++) {
        size_t operand = maker->of_side[side];
        if (lines[operand] == STR_NOT_FOUND)
            continue;
        row.sides[side] = maker->diff->lines[operand].items[lines[operand]];
        str_consume_suffix(&row.sides[side], STR("\n"));
        row.numbers[side] = lines[operand] + 1;
    }
    if (differs && row.sides[SIDE_EXPECTED].ptr && row.sides[SIDE_ACTUAL].ptr) {
        row.changes = word_diff(maker->arena, row.sides[SIDE_EXPECTED], row.sides[SIDE_ACTUAL]);
        row.is_alike = word_diff_is_slight(row.sides[SIDE_EXPECTED], row.changes);
        row.changes.len = row.is_alike ? row.changes.len : 0;
    }
    vec_push(maker->arena, &maker->rows, row);
}

/* The `count` equal lines that start at these indices. */
static void add_equal_rows(RowMaker *maker, size_t first, size_t second, size_t count)
{
    for (size_t i = 0; i < count; i++)
        add_row(maker, (size_t[]){first + i, second + i}, false);
}

static void add_changed_rows(RowMaker *maker, const LineChange *change)
{
    for (size_t i = 0; maker->rows.len < MAX_ROWS; i++) {
        size_t lines[2];
        for (size_t operand = 0; operand < 2; operand++) {
            size_t line = change->start[operand] + i;
            lines[operand] = line < change->end[operand] ? line : STR_NOT_FOUND;
        }
        if (lines[0] == STR_NOT_FOUND && lines[1] == STR_NOT_FOUND)
            return;
        add_row(maker, lines, true);
    }
}

static void make_rows(RowMaker *maker)
{
    const LineDiff *diff = maker->diff;
    size_t shown = 0; /* Lines of the first operand that are behind. */
    for (size_t i = 0; i < diff->changes.len && maker->rows.len < MAX_ROWS; i++) {
        const LineChange *change = &diff->changes.items[i];
        size_t before = MIN_OF(change->start[0] - shown, DIFF_CONTEXT);
        add_equal_rows(maker, change->start[0] - before, change->start[1] - before, before);
        add_changed_rows(maker, change);
        size_t next = i + 1 < diff->changes.len ? change[1].start[0] : diff->lines[0].len;
        size_t after = MIN_OF(next - change->end[0], DIFF_CONTEXT);
        add_equal_rows(maker, change->end[0], change->end[1], after);
        shown = change->end[0] + after;
    }
}

static Str side_name(const StyledText *text, const DiffSide *side)
{
    return side->path.len ? styled_path(text, side->path) : STR("standard input");
}

/* Which operand the test made: standard input, else one in the Output folder, else the second. */
static size_t find_actual(const DiffNote *note)
{
    Str first = note->sides[0].path, second = note->sides[1].path;
    return first.len == 0 || (second.len > 0 && str_contains(first, STR("/Output/"))) ? 0 : 1;
}

static void set_facts(ExplanationDraft *draft, const DiffNote *note, const LineDiff *diff)
{
    size_t actual = find_actual(note);
    RowMaker maker = {draft->text.arena, diff, {1 - actual, actual}};
    make_rows(&maker);
    draft->rows = maker.rows;
    vec_each (row, &maker.rows)
        if (row->differs && !draft->facts.cause.id)
            draft->facts.cause = row_cause(maker.arena, row);
    for (int side = 0; side < SIDE_COUNT; side++) {
        size_t operand = maker.of_side[side], line = diff->changes.items[0].start[operand];
        StrList lines = diff->lines[operand];
        if (lines.len > 0)
            draft_set_excerpt(draft, side, note->sides[operand].text,
                              lines.items[MIN_OF(line, lines.len - 1)].ptr);
    }
}

static void add_missing_file(ExplanationDraft *draft, const DiffNote *note)
{
    Arena *arena = draft->text.arena;
    size_t missing = note->sides[0].missing ? 0 : 1;
    Str name = side_name(&draft->text, &note->sides[missing]);
    draft_add_headline(draft, str_format(arena, "diff: %.*s does not exist", STR_ARG(name)));
    Str summary = missing == find_actual(note) ? STR("a file to compare was not made")
                                               : STR("an expected file does not exist");
    draft->facts.cause = cause_new(arena, summary, summary);
}

bool diff_failure_add(ExplanationDraft *draft, const CommandRecord *record)
{
    const DiffNote *note = record->notes.diff;
    if (!note)
        return false;
    StyledText *text = &draft->text;
    const DiffSide *old = &note->sides[0], *new = &note->sides[1];
    if (old->missing || new->missing) {
        add_missing_file(draft, note);
        return true;
    }
    LineDiff diff = line_diff(text->arena, line_diff_split(text->arena, old->text),
                              line_diff_split(text->arena, new->text));
    if (diff.changes.len == 0)
        return false;
    draft->facts.headline =
        str_format(text->arena, "%.*s differs from %.*s", STR_ARG(side_name(text, old)),
                   STR_ARG(side_name(text, new)));
    styled_printf(text, INK_EXPECTED, "    --- %.*s", STR_ARG(side_name(text, old)));
    styled_add(text, INK_PLAIN, STR("\n"));
    styled_printf(text, INK_ACTUAL, "    +++ %.*s", STR_ARG(side_name(text, new)));
    styled_add(text, INK_PLAIN, STR("\n"));
    styled_add_diff(text, &diff, DIFF_CONTEXT, DIFF_LINES);
    set_facts(draft, note, &diff);
    return true;
}
