#include "harness/text/line_diff.h"

#include "base/map.h"

/* In a list this long, a line that makes up more than a hundredth of it starts no run. */
enum { LONG_LIST_LINES = 200, POPULAR_SHARE = 100 };
enum { MAX_STEPS = 200 * 1000 * 1000 };

typedef VEC(uint32_t) Positions;

/* The run of equal lines that ends at one new line and at the old line that had this turn. */
typedef struct {
    uint64_t turn;
    uint32_t length;
} RunEnd;

typedef struct {
    uint32_t *kinds[2];   /* For each line, a number that equal lines share. */
    Positions *positions; /* For each kind, where the new list has it. */
    RunEnd *ends;         /* For each new line, at its index plus one. */
    uint64_t turn, steps;
} Matcher;

typedef struct {
    size_t start[2], length;
} Run;

StrList line_diff_split(Arena *arena, Str text)
{
    StrList lines = {0};
    while (text.len > 0) {
        const char *start = text.ptr;
        str_take_until(&text, '\n');
        vec_push(arena, &lines, str_between(start, text.ptr));
    }
    return lines;
}

static Matcher make_matcher(Arena *arena, const StrList lines[2])
{
    Matcher matcher = {.ends = NEW_ARRAY(arena, RunEnd, lines[1].len + 1)};
    StrMap kinds = {0};
    for (int side = 0; side < 2; side++) {
        matcher.kinds[side] = NEW_ARRAY(arena, uint32_t, lines[side].len);
        for (size_t i = 0; i < lines[side].len; i++) {
            const StrEntry *entry = strmap_insert(arena, &kinds, lines[side].items[i], NULL);
            matcher.kinds[side][i] = (uint32_t)(entry - kinds.items);
        }
    }
    matcher.positions = NEW_ARRAY(arena, Positions, kinds.len);
    for (uint32_t i = 0; i < lines[1].len; i++)
        vec_push(arena, &matcher.positions[matcher.kinds[1][i]], i);
    for (size_t kind = 0; kind < kinds.len && lines[1].len >= LONG_LIST_LINES; kind++)
        if (matcher.positions[kind].len > lines[1].len / POPULAR_SHARE + 1)
            matcher.positions[kind].len = 0;
    return matcher;
}

/* Goes backwards, so that each run is extended before its slot is used again. Of equally long
 * runs, the one that starts first stays the best. */
static void extend_runs(Matcher *matcher, const LineChange *range, size_t old_line, Run *best)
{
    const Positions *positions = &matcher->positions[matcher->kinds[0][old_line]];
    size_t to_reach = best->length + 1;
    matcher->turn++;
    matcher->steps += positions->len + 1;
    for (size_t i = positions->len; i-- > 0 && positions->items[i] >= range->start[1];) {
        size_t new_line = positions->items[i];
        if (new_line >= range->end[1])
            continue;
        RunEnd before = matcher->ends[new_line];
        uint32_t length = before.turn + 1 == matcher->turn ? before.length + 1 : 1;
        matcher->ends[new_line + 1] = (RunEnd){matcher->turn, length};
        if (length >= to_reach) {
            *best = (Run){{old_line + 1 - length, new_line + 1 - length}, length};
            to_reach = length;
        }
    }
}

static bool are_equal(const Matcher *matcher, size_t old_line, size_t new_line)
{
    return matcher->kinds[0][old_line] == matcher->kinds[1][new_line];
}

/* Takes in the popular lines at both ends. */
static Run widen(const Matcher *matcher, const LineChange *range, Run run)
{
    while (run.start[0] > range->start[0] && run.start[1] > range->start[1] &&
           are_equal(matcher, run.start[0] - 1, run.start[1] - 1))
        run = (Run){{run.start[0] - 1, run.start[1] - 1}, run.length + 1};
    while (run.start[0] + run.length < range->end[0] && run.start[1] + run.length < range->end[1] &&
           are_equal(matcher, run.start[0] + run.length, run.start[1] + run.length))
        run.length++;
    return run;
}

static Run find_longest_run(Matcher *matcher, const LineChange *range)
{
    Run best = {{range->start[0], range->start[1]}, 0};
    matcher->turn++;
    for (size_t line = range->start[0]; line < range->end[0] && matcher->steps < MAX_STEPS; line++)
        extend_runs(matcher, range, line, &best);
    return widen(matcher, range, best);
}

LineDiff line_diff(Arena *arena, StrList old_lines, StrList new_lines)
{
    LineDiff diff = {{old_lines, new_lines}};
    Arena scratch = {0};
    Matcher matcher = make_matcher(&scratch, diff.lines);
    VEC(LineChange) pending = {0};
    vec_push(&scratch, &pending, (LineChange){.end = {old_lines.len, new_lines.len}});
    while (pending.len > 0) {
        LineChange range = pending.items[--pending.len];
        Run run = find_longest_run(&matcher, &range);
        if (run.length > 0) {
            LineChange before = {{range.start[0], range.start[1]}, {run.start[0], run.start[1]}};
            range.start[0] = run.start[0] + run.length;
            range.start[1] = run.start[1] + run.length;
            vec_push(&scratch, &pending, range);
            vec_push(&scratch, &pending, before);
        } else if (range.start[0] < range.end[0] || range.start[1] < range.end[1]) {
            vec_push(arena, &diff.changes, range);
        }
    }
    arena_free(&scratch);
    return diff;
}

/* Changes that are close enough to share their context, and the lines that they span with it. */
typedef struct {
    const LineChange *first, *after;
    LineChange span;
} Hunk;

/* Moves on from the hunk before, or from a zeroed one. */
static bool next_hunk(const LineDiff *diff, size_t context, Hunk *hunk)
{
    if (diff->changes.len == 0 || hunk->after == vec_last(&diff->changes) + 1)
        return false;
    context = MIN_OF(context, diff->lines[0].len);
    const LineChange *first = hunk->after ? hunk->after : diff->changes.items, *last = first;
    while (last < vec_last(&diff->changes) && last[1].start[0] - last->end[0] <= 2 * context)
        last++;
    *hunk = (Hunk){first, last + 1};
    for (int side = 0; side < 2; side++) {
        hunk->span.start[side] = first->start[side] - MIN_OF(context, first->start[side]);
        hunk->span.end[side] = MIN_OF(last->end[side] + context, diff->lines[side].len);
    }
    return true;
}

static void add_lines(Buf *out, const LineDiff *diff, int side, size_t start, size_t end,
                      const char *mark)
{
    for (size_t i = start; i < end; i++) {
        Str line = diff->lines[side].items[i];
        buf_add_c(out, mark);
        buf_add(out, line);
        if (!str_ends_with(line, STR("\n")) && !diff->keeps_missing_newline)
            buf_add_c(out, "\n\\ No newline at end of file\n");
    }
}

static void add_unified_range(Buf *out, const LineChange *span, int side)
{
    size_t length = span->end[side] - span->start[side];
    buf_printf(out, " %c%zu", side ? '+' : '-', span->start[side] + (length > 0));
    if (length != 1)
        buf_printf(out, ",%zu", length);
}

void line_diff_add_unified(Buf *out, const LineDiff *diff, size_t context)
{
    for (Hunk hunk = {0}; next_hunk(diff, context, &hunk);) {
        buf_add_c(out, "@@");
        add_unified_range(out, &hunk.span, 0);
        add_unified_range(out, &hunk.span, 1);
        buf_add_c(out, " @@\n");
        size_t shown = hunk.span.start[0];
        for (const LineChange *change = hunk.first; change != hunk.after; change++) {
            add_lines(out, diff, 0, shown, change->start[0], " ");
            add_lines(out, diff, 0, change->start[0], change->end[0], "-");
            add_lines(out, diff, 1, change->start[1], change->end[1], "+");
            shown = change->end[0];
        }
        add_lines(out, diff, 0, shown, hunk.span.end[0], " ");
    }
}

static bool touches(const LineChange *change, int side)
{
    return change->start[side] < change->end[side];
}

static void add_context_side(Buf *out, const LineDiff *diff, const Hunk *hunk, int side)
{
    size_t shown = hunk->span.start[side], end = hunk->span.end[side];
    buf_printf(out, "%s %zu", side ? "---" : "***", shown + (end > shown));
    if (end - shown > 1)
        buf_printf(out, ",%zu", end);
    buf_add_c(out, side ? " ----\n" : " ****\n");
    bool touched = false;
    for (const LineChange *change = hunk->first; change != hunk->after; change++)
        touched |= touches(change, side);
    if (!touched)
        return;
    for (const LineChange *change = hunk->first; change != hunk->after; change++) {
        const char *mark = touches(change, !side) ? "! " : side ? "+ " : "- ";
        add_lines(out, diff, side, shown, change->start[side], "  ");
        add_lines(out, diff, side, change->start[side], change->end[side], mark);
        shown = change->end[side];
    }
    add_lines(out, diff, side, shown, end, "  ");
}

void line_diff_add_context(Buf *out, const LineDiff *diff, size_t context)
{
    for (Hunk hunk = {0}; next_hunk(diff, context, &hunk);) {
        buf_add_c(out, "***************\n");
        add_context_side(out, diff, &hunk, 0);
        add_context_side(out, diff, &hunk, 1);
    }
}
