/* An edit distance between rows and lines. The costs rank the mends: one changed word is cheaper
 * than one new line and a shift of the rest, and dropping a check is dearest of all. */
#include "harness/update/alignment.h"

#include "harness/explain/pattern_fit.h"
#include "harness/text/word_diff.h"
#include "harness/update/sketch.h"

enum {
    COST_PART_OF_LINE = 1,
    COST_OTHER_VALUES = 20,
    COST_CHANGE = 100,
    COST_OTHER_SUBJECT = 100,
    COST_UNLIKE = 150, /* On top of that, for a line that has nothing in common. */
    COST_FIRST_INSERTION = 102,
    COST_FURTHER_INSERTION = 2,
    COST_REMOVAL = 190,
    COST_REMOVAL_AT_END = 260,
    COST_OWN_LINE_LEFT = 100, /* On top of those, where the row spells out the very next line. */
    COST_IMPOSSIBLE = 1 << 28,
    RELATED_LIKENESS = 40,
};

typedef enum { MOVE_PAIR, MOVE_INSERT, MOVE_REMOVE } Move;

/* The cheapest way to place the rows from one on, starting at a line. */
typedef struct {
    uint32_t cost, cost_after_insertion;
    uint8_t move, move_after_insertion;
} Cell;

typedef struct {
    const AlignmentJob *job;
    Sketch *sketches; /* By line. */
    Cell *cells;
} Table;

const CheckDirective *row_after(const CheckFile *file, const CheckDirective *directive)
{
    while (directive++ < vec_last(&file->directives))
        if (directive->kind != CHECK_SAME && directive->kind != CHECK_NOT)
            return directive;
    return NULL;
}

/* For a line that has the row's plain text. */
static uint32_t holding_cost(const AlignmentJob *job, size_t row, Str line)
{
    const CheckDirective *directive = job->rows.items[row];
    if (fit_is_plain_text(directive))
        return directive->text.len < str_trim(line).len ? COST_PART_OF_LINE : 0;
    if (row > 0 || !job->knows_variables)
        return 0;
    Arena scratch = {0};
    bool holds = check_try(&scratch, job->result, directive, line, false).outcome == EVENT_MATCHED;
    arena_free(&scratch);
    return holds ? 0 : COST_OTHER_VALUES;
}

/* What the row is about: mostly an operation or a key. */
static Str first_word(const CheckDirective *directive)
{
    for (size_t i = 0; i < directive->piece_count; i++) {
        Str text =
            directive->pieces[i].kind == PIECE_LITERAL ? check_piece_text(directive, i) : (Str){0};
        Str word = word_take(&text);
        if (word.len > 0)
            return word;
    }
    return word_take(
        &(Str){directive->text.ptr, directive->piece_count > 0 ? 0 : directive->text.len});
}

static uint32_t claim_cost(const AlignmentJob *job, size_t at)
{
    return job->claim_costs ? job->claim_costs[at] : 0;
}

static uint32_t pairing_cost(const Table *table, size_t row, const Sketch *sketch, size_t at)
{
    const CheckDirective *directive = table->job->rows.items[row];
    Str line = table->job->lines.items[at];
    if (sketch_may_match(table->job->result, directive, line))
        return holding_cost(table->job, row, line);
    if (directive->kind == CHECK_EMPTY || table->sketches[at].count == 0)
        return COST_IMPOSSIBLE;
    unsigned likeness = sketch_likeness(sketch, &table->sketches[at]), unlikeness = 100 - likeness;
    uint32_t unlike = COST_UNLIKE * unlikeness * unlikeness / 10000;
    /* No row below holds the last one to its own line, should a new line have come before that. */
    if (row + 1 == table->job->rows.len && !str_contains(line, first_word(directive)))
        unlike = MIN_OF(unlike + COST_OTHER_SUBJECT, COST_UNLIKE);
    return COST_CHANGE + unlike + (likeness < RELATED_LIKENESS ? claim_cost(table->job, at) : 0);
}

static Cell *cell_at(const Table *table, size_t row, size_t line)
{
    return &table->cells[row * (table->job->lines.len + 1) + line];
}

static void fill_cell(Table *table, size_t row, const Sketch *sketch, size_t at)
{
    const AlignmentJob *job = table->job;
    uint32_t removal = job->keeps_every_row                            ? COST_IMPOSSIBLE
                       : row + 1 == job->rows.len && job->has_all_rows ? COST_REMOVAL_AT_END
                                                                       : COST_REMOVAL;
    if (at < job->lines.len && str_eq(job->rows.items[row]->text, str_trim(job->lines.items[at])))
        removal += COST_OWN_LINE_LEFT;
    Cell *cell = cell_at(table, row, at);
    *cell = (Cell){MIN_OF(cell_at(table, row + 1, at)->cost + removal, COST_IMPOSSIBLE),
                   COST_IMPOSSIBLE, MOVE_REMOVE};
    if (at == job->lines.len)
        return;
    uint32_t paired = pairing_cost(table, row, sketch, at) + cell_at(table, row + 1, at + 1)->cost;
    uint32_t skipped = claim_cost(job, at) + cell[1].cost_after_insertion;
    uint32_t further = skipped + COST_FURTHER_INSERTION;
    uint32_t first =
        row_is_chained(job->rows.items[row]) ? skipped + COST_FIRST_INSERTION : further;
    cell->cost_after_insertion = MIN_OF(MIN_OF(paired, further), COST_IMPOSSIBLE);
    cell->move_after_insertion = paired <= further ? MOVE_PAIR : MOVE_INSERT;
    if (MIN_OF(paired, first) <= cell->cost && MIN_OF(paired, first) < COST_IMPOSSIBLE) {
        cell->cost = MIN_OF(paired, first);
        cell->move = paired == cell->cost ? MOVE_PAIR : MOVE_INSERT;
    }
}

static const size_t *trace(Arena *arena, const Table *table)
{
    size_t *lines = NEW_ARRAY(arena, size_t, table->job->rows.len + 1);
    for (size_t row = 0, at = 0; row < table->job->rows.len; row++) {
        Move move = cell_at(table, row, at)->move;
        while (move == MOVE_INSERT)
            move = cell_at(table, row, ++at)->move_after_insertion;
        lines[row] = move == MOVE_PAIR ? at++ : ROW_IS_GONE;
    }
    return lines;
}

const size_t *alignment_find(Arena *arena, const AlignmentJob *job)
{
    if (job->rows.len * job->lines.len > ALIGNMENT_MAX_CELLS)
        return NULL;
    Arena scratch = {0};
    Table table = {job, NEW_ARRAY(&scratch, Sketch, job->lines.len + 1),
                   NEW_ARRAY(&scratch, Cell, (job->rows.len + 1) * (job->lines.len + 1))};
    for (size_t at = 0; at < job->lines.len; at++)
        table.sketches[at] = sketch_of_line(job->lines.items[at]);
    for (size_t row = job->rows.len; row-- > 0;) {
        Sketch sketch = sketch_of_pattern(job->rows.items[row]);
        for (size_t at = job->lines.len + 1; at-- > 0;)
            fill_cell(&table, row, &sketch, at);
    }
    const size_t *lines =
        cell_at(&table, 0, 0)->cost < COST_IMPOSSIBLE ? trace(arena, &table) : NULL;
    arena_free(&scratch);
    return lines;
}
