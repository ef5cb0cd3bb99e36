/* An edit distance between rows and lines. The costs rank the mends: one changed word is cheaper
 * than one new line and a shift of the rest, and dropping a check is dearest of all. */
#include "harness/update/chain.h"

#include "harness/update/sketch.h"

enum {
    COST_CHANGE = 100,
    COST_UNLIKE = 150, /* On top of that, for a line that has nothing in common. */
    COST_FIRST_INSERTION = 102,
    COST_FURTHER_INSERTION = 2,
    COST_REMOVAL = 190,
    COST_REMOVAL_AT_END = 260,
    /* For taking a line that the directive after the chain matches, or the last such line. */
    COST_CLAIMED = 60,
    COST_LAST_CLAIMED = 300,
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
    Str text;
    Sketch sketch;
    uint32_t claim_cost;
} Line;

typedef struct {
    Rewrite *rewrite;
    VEC(const CheckDirective *) rows;
    bool has_all_rows;
    VEC(Line) lines;
    StrList written_lines; /* From the first of `lines`. */
    Cell *cells;
} Chain;

const CheckDirective *chain_after_row(const CheckFile *file, const CheckDirective *directive)
{
    while (directive++ < vec_last(&file->directives))
        if (directive->kind != CHECK_SAME && directive->kind != CHECK_NOT)
            return directive;
    return NULL;
}

static void read_rows_and_lines(Chain *chain, const CheckEvent *failure)
{
    Arena *arena = chain->rewrite->arena;
    const CheckResult *result = chain->rewrite->result;
    const CheckDirective *next = failure->directive;
    for (; next && chain_starts_row(next) && chain->rows.len < CHAIN_MAX_ROWS;
         next = chain_after_row(result->file, next))
        vec_push(arena, &chain->rows, next);
    chain->has_all_rows = !next || !chain_starts_row(next);

    Line *last_claimed = NULL;
    Str rest = failure->searched;
    for (size_t at;
         chain->lines.len < CHAIN_MAX_LINES && (at = str_find_byte(rest, '\n')) != STR_NOT_FOUND;) {
        rest = str_skip(rest, at + 1);
        Str text = str_head(rest, str_find_byte(rest, '\n'));
        vec_push(arena, &chain->lines, (Line){text, sketch_of_line(text)});
    }
    vec_each (line, &chain->lines) {
        if (next && chain->has_all_rows && sketch_may_match(result, next, line->text)) {
            line->claim_cost = COST_CLAIMED;
            last_claimed = line;
        }
    }
    if (last_claimed)
        last_claimed->claim_cost = COST_LAST_CLAIMED;
}

static bool holds(const Chain *chain, const CheckDirective *directive, Str line, bool define)
{
    if (directive->kind == CHECK_EMPTY)
        return line.len == 0;
    const Rewrite *rewrite = chain->rewrite;
    return check_try(rewrite->arena, rewrite->result, directive, line, define).outcome ==
           EVENT_MATCHED;
}

/* Only the first row's variables have their values yet. */
static uint32_t pairing_cost(const Chain *chain, size_t row, const Sketch *sketch, const Line *line)
{
    const CheckDirective *directive = chain->rows.items[row];
    if (sketch_may_match(chain->rewrite->result, directive, line->text) &&
        (row > 0 || holds(chain, directive, line->text, false)))
        return 0;
    if (directive->kind == CHECK_EMPTY || line->sketch.count == 0)
        return COST_IMPOSSIBLE;
    unsigned likeness = sketch_likeness(sketch, &line->sketch), unlikeness = 100 - likeness;
    return COST_CHANGE + COST_UNLIKE * unlikeness * unlikeness / 10000 +
           (likeness < RELATED_LIKENESS ? line->claim_cost : 0);
}

static Cell *cell_at(const Chain *chain, size_t row, size_t line)
{
    return &chain->cells[row * (chain->lines.len + 1) + line];
}

static void fill_cell(Chain *chain, size_t row, const Sketch *sketch, size_t at)
{
    bool is_last = row + 1 == chain->rows.len && chain->has_all_rows;
    Cell *cell = cell_at(chain, row, at);
    *cell =
        (Cell){cell_at(chain, row + 1, at)->cost + (is_last ? COST_REMOVAL_AT_END : COST_REMOVAL),
               COST_IMPOSSIBLE, MOVE_REMOVE};
    if (at == chain->lines.len)
        return;
    const Line *line = &chain->lines.items[at];
    uint32_t paired =
        pairing_cost(chain, row, sketch, line) + cell_at(chain, row + 1, at + 1)->cost;
    uint32_t skipped = line->claim_cost + cell[1].cost_after_insertion;
    cell->cost_after_insertion =
        MIN_OF(MIN_OF(paired, skipped + COST_FURTHER_INSERTION), COST_IMPOSSIBLE);
    cell->move_after_insertion =
        paired <= skipped + COST_FURTHER_INSERTION ? MOVE_PAIR : MOVE_INSERT;
    if (MIN_OF(paired, skipped + COST_FIRST_INSERTION) <= cell->cost) {
        cell->cost = MIN_OF(paired, skipped + COST_FIRST_INSERTION);
        cell->move = paired == cell->cost ? MOVE_PAIR : MOVE_INSERT;
    }
}

static void align(Chain *chain)
{
    chain->cells =
        NEW_ARRAY(chain->rewrite->arena, Cell, (chain->rows.len + 1) * (chain->lines.len + 1));
    for (size_t row = chain->rows.len; row-- > 0;) {
        Sketch sketch = sketch_of_pattern(chain->rows.items[row]);
        for (size_t at = chain->lines.len + 1; at-- > 0;)
            fill_cell(chain, row, &sketch, at);
    }
}

static Str written_line(const Chain *chain, size_t at)
{
    return at < chain->written_lines.len ? chain->written_lines.items[at]
                                         : chain->lines.items[at].text;
}

static long indent_of(Str line)
{
    size_t spaces = 0;
    while (spaces < line.len && line.ptr[spaces] == ' ')
        spaces++;
    return (long)spaces;
}

/* Inserts the lines from `first` to before `own`, the row's, with blanks as the row has them. */
static bool insert_lines(Chain *chain, const CheckDirective *row, size_t first, size_t own)
{
    long own_indent = indent_of(written_line(chain, own));
    bool shows_indent = row->written.ptr - str_end(check_directive_head(row)) > own_indent;
    for (size_t at = first; at < own; at++) {
        Str line = written_line(chain, at);
        long indent = shows_indent ? indent_of(line) - own_indent : 0;
        if (str_contains(line, STR("\t")) && !str_contains(row->written, STR("\t")))
            line = chain->lines.items[at].text;
        if (!rewrite_insert(chain->rewrite, row, line, indent))
            return false;
    }
    return true;
}

static void remove_row(Chain *chain, const CheckDirective *row)
{
    const CheckFile *file = chain->rewrite->result->file;
    const CheckDirective *end = chain_after_row(file, row);
    for (const CheckDirective *each = row; each != end && each <= vec_last(&file->directives);
         each++)
        if (each->kind != CHECK_NOT)
            rewrite_remove(chain->rewrite, each);
}

static bool pair_row(Chain *chain, const CheckDirective *row, Str line)
{
    Rewrite *rewrite = chain->rewrite;
    if (holds(chain, row, line, true))
        return true;
    Fit fit = fit_pattern(rewrite->arena, rewrite->result, row, line);
    if (!rewrite_pattern(rewrite, row, line, &fit))
        return false;
    fit_define(rewrite->arena, rewrite->result, row, &fit);
    return true;
}

/* Whether the next row's variables can be trusted: a SAME or a NOT would have to run first. */
static bool is_alone_in_row(const Chain *chain, size_t row)
{
    return row + 1 < chain->rows.len && chain->rows.items[row] + 1 == chain->rows.items[row + 1];
}

/* Where a later row turns out otherwise than the sketches said, the next alignment starts there. */
static bool follow(Chain *chain)
{
    size_t trusted = chain->has_all_rows ? chain->rows.len : chain->rows.len / 2;
    for (size_t row = 0, at = 0; row < trusted; row++) {
        const CheckDirective *directive = chain->rows.items[row];
        size_t first = at;
        Move move = cell_at(chain, row, at)->move;
        if (move == MOVE_REMOVE) {
            remove_row(chain, directive);
            continue;
        }
        while (move == MOVE_INSERT)
            move = cell_at(chain, row, ++at)->move_after_insertion;
        Str line = chain->lines.items[at].text;
        if (row > 0 && sketch_may_match(chain->rewrite->result, directive, line) &&
            !holds(chain, directive, line, false))
            return true;
        if (!insert_lines(chain, directive, first, at++) || !pair_row(chain, directive, line))
            return false;
        if (!is_alone_in_row(chain, row))
            return true;
    }
    return true;
}

bool chain_mend(Rewrite *rewrite, const CheckEvent *failure, StrList written_lines)
{
    Str before = str_between(rewrite->result->input.ptr, failure->searched.ptr);
    Chain chain = {rewrite,
                   .written_lines = strlist_skip(
                       written_lines, MIN_OF(str_count_byte(before, '\n') + 1, written_lines.len))};
    read_rows_and_lines(&chain, failure);
    align(&chain);
    if (!follow(&chain))
        return false;
    return rewrite->edits.len > 0 ||
           rewrite_refuse(
               rewrite, failure->directive,
               STR("also matches the rest of the line before, so FileCheck takes it to be there"));
}
