#include "harness/explain/check_rows.h"

#include "harness/check/closest.h"
#include "harness/explain/block_pairing.h"
#include "harness/explain/pattern_fit.h"

enum {
    ROWS_BEFORE = 3,
    UNCHECKED_LINES = 3, /* Shown of those that a plain directive passes over. */
    MAX_DIFFERING = 12,
    MAX_LATER_FIT_BYTES = 512,
    MIN_RESEMBLANCE = 50,
    MIN_GUESS_RESEMBLANCE = 65, /* Of a line that shares few whole words with the pattern. */
};

typedef struct {
    Arena *arena;
    const CheckFailure *failure;
    CheckRows made;
} Builder;

static Str head_of(Arena *arena, const CheckDirective *directive)
{
    Str head = directive->line ? check_directive_head(directive) : STR("--implicit-check-not");
    str_consume_suffix(&head, STR(":"));
    return str_concat(arena, head, STR(": "));
}

/* Either may be NULL. */
static Row row_of(const Builder *b, const CheckDirective *directive, const char *in_line)
{
    Row row = {0};
    if (directive) {
        row.sides[SIDE_EXPECTED] = directive->text.ptr ? directive->text : STR("");
        row.numbers[SIDE_EXPECTED] = directive->line;
        row.head = head_of(b->arena, directive);
    }
    if (in_line) {
        row.sides[SIDE_ACTUAL] = line_around(b->failure->result->input, in_line);
        row.numbers[SIDE_ACTUAL] = lines_number(b->failure->input_lines, in_line);
    }
    return row;
}

static void add(Builder *b, const CheckDirective *directive, Row row)
{
    if (directive == b->failure->event->directive)
        b->made.failed = b->made.rows.len;
    b->made.differing_directives += directive && row.differs;
    vec_push(b->arena, &b->made.rows, row);
}

static void mark_in_line(const Builder *b, Row *row, Str part)
{
    row->differs = true;
    row->changes.len = 0;
    vec_push(b->arena, &row->changes, (WordChange){{str_head(row->sides[SIDE_EXPECTED], 0), part}});
}

static void add_rows_before(Builder *b)
{
    const CheckEvent *failed = b->failure->event, *shown[ROWS_BEFORE];
    size_t count = 0;
    for (const CheckEvent *event = failed;
         event-- > b->failure->result->events.items && count < ROWS_BEFORE;) {
        if (event->outcome != EVENT_MATCHED || str_end(event->match) > failed->searched.ptr)
            continue;
        shown[count++] = event;
        if (event->directive->kind == CHECK_LABEL)
            break;
    }
    while (count-- > 0)
        vec_push(b->arena, &b->made.rows,
                 row_of(b, shown[count]->directive, shown[count]->match.ptr));
}

static bool is_alike(const Fit *fit)
{
    if (!fit->exists || fit->differences.len == 0)
        return false;
    Str changed = fit->differences.items[0].pattern;
    bool is_one_word = fit->differences.len == 1 && !str_contains(str_trim(changed), STR(" "));
    return fit->resemblance >= MIN_RESEMBLANCE ||
           (is_one_word && (fit->shares_a_word || fit->broken_piece.ptr));
}

/* `compared` is the part of a line in which the pattern should have been. */
static Row compare(const Builder *b, const CheckDirective *directive, Str compared, Fit *fit)
{
    Row row = row_of(b, directive, compared.ptr);
    bool is_failed = directive == b->failure->event->directive;
    *fit = directive->kind != CHECK_EMPTY && (is_failed || compared.len <= MAX_LATER_FIT_BYTES)
               ? fit_pattern(b->arena, b->failure->result, directive, compared)
               : (Fit){0};
    row.differs = true;
    row.is_alike = is_alike(fit);
    if (!row.is_alike)
        mark_in_line(b, &row, str_trim(compared));
    for (size_t i = 0; row.is_alike && i < fit->differences.len; i++)
        vec_push(b->arena, &row.changes,
                 (WordChange){{fit->differences.items[i].pattern, fit->differences.items[i].line}});
    return row;
}

static bool holds(const Builder *b, const CheckDirective *directive, Str line, bool is_like_it)
{
    if (directive->kind == CHECK_EMPTY)
        return line.len == 0;
    CheckOutcome outcome = check_try(b->arena, b->failure->result, directive, line, true).outcome;
    /* A variable whose definition found no line says nothing against this one. */
    return outcome == EVENT_MATCHED || (outcome == EVENT_INVALID && is_like_it);
}

static void add_pair(Builder *b, const CheckDirective *directive, Str line, bool is_like_it)
{
    if (holds(b, directive, line, is_like_it)) {
        add(b, directive, row_of(b, directive, line.ptr));
    } else {
        Fit fit;
        add(b, directive, compare(b, directive, line, &fit));
        fit_define(b->arena, b->failure->result, directive, &fit);
    }
    const CheckDirectives *all = &b->failure->result->file->directives;
    for (directive++; directive < all->items + all->len && directive->kind == CHECK_SAME;
         directive++)
        check_try(b->arena, b->failure->result, directive, line, true);
}

static void add_missing(Builder *b, const CheckDirective *directive)
{
    Row row = row_of(b, directive, NULL);
    row.differs = true;
    add(b, directive, row);
}

/* Returns false if no line is close enough. `taken` are lines that other directives match. */
static bool add_closest(Builder *b, StrList taken)
{
    const CheckEvent *event = b->failure->event;
    Str line = check_closest_line(b->failure->result, event);
    vec_each (other, &taken)
        if (str_end(*other) == str_end(line))
            return false;
    if (!line.ptr)
        return false;
    Fit fit;
    Row row = compare(b, event->directive,
                      str_between(MAX_OF(line.ptr, event->searched.ptr), str_end(line)), &fit);
    if (!row.is_alike || (fit.resemblance < MIN_GUESS_RESEMBLANCE && !fit.broken_piece.ptr &&
                          !str_contains(event->directive->text, STR(" "))))
        return false;
    add(b, event->directive, row);
    return true;
}

/* Lines that no directive takes, which is a fault only where the next directive allows none. */
static void add_passed_lines(Builder *b, StrList lines, size_t first, size_t end, bool are_extra)
{
    size_t most = are_extra ? MAX_ROWS / 2 : UNCHECKED_LINES;
    for (size_t i = MAX_OF(first, 1); i < end && most-- > 0; i++) {
        Row row = row_of(b, NULL, lines.items[i].ptr);
        if (are_extra)
            mark_in_line(b, &row, str_trim(lines.items[i]));
        add(b, NULL, row);
    }
}

/* The line of the first directive from `index` on that has one. */
static size_t next_paired_line(const BlockPairing *block, size_t index)
{
    for (; index < block->pairings.len; index++)
        if (block->pairings.items[index].line != STR_NOT_FOUND)
            return block->pairings.items[index].line;
    return block->lines.len;
}

static StrList paired_lines(Arena *arena, const BlockPairing *block)
{
    StrList lines = {0};
    vec_each (pairing, &block->pairings)
        if (pairing->line != STR_NOT_FOUND)
            vec_push(arena, &lines, block->lines.items[pairing->line]);
    return lines;
}

static void add_block(Builder *b)
{
    BlockPairing block = block_pair(b->arena, b->failure->result, b->failure->event);
    size_t next_line = 1;
    bool knows_place = true; /* The directive before had a line, so a NEXT has one too. */
    for (size_t i = 0; i < block.pairings.len && b->made.differing_directives < MAX_DIFFERING &&
                       (i == 0 || b->made.rows.len < MAX_ROWS);
         i++) {
        const Pairing *pairing = &block.pairings.items[i];
        bool is_strict = directive_wants_next_line(pairing->directive);
        size_t line = next_paired_line(&block, i);
        if (pairing->line != STR_NOT_FOUND) {
            add_passed_lines(b, block.lines, next_line, line, is_strict && knows_place);
            add_pair(b, pairing->directive, block.lines.items[line], true);
            next_line = line + 1;
            knows_place = true;
        } else if (is_strict && knows_place && next_line < line) {
            add_pair(b, pairing->directive, block.lines.items[next_line++], false);
        } else if (i > 0 && block.lacks_lines && line == block.lines.len) {
            break;
        } else {
            if (i > 0 || is_strict || !add_closest(b, paired_lines(b->arena, &block)))
                add_missing(b, pairing->directive);
            knows_place &= is_strict;
        }
    }
    if (b->made.rows.len > 0 && !vec_last(&b->made.rows)->sides[SIDE_ACTUAL].ptr)
        add_passed_lines(b, block.lines, next_line, block.lines.len, false);
}

static void add_alone(Builder *b)
{
    const CheckEvent *event = b->failure->event;
    Fit fit;
    if (event->outcome == EVENT_EXCLUDED) {
        Row row = row_of(b, event->directive, event->match.ptr);
        mark_in_line(b, &row, event->match);
        add(b, event->directive, row);
    } else if (event->outcome != EVENT_INVALID && event->directive->kind == CHECK_SAME) {
        Str rest = event->searched;
        add(b, event->directive, compare(b, event->directive, str_take_until(&rest, '\n'), &fit));
    } else if (event->outcome == EVENT_INVALID || !add_closest(b, (StrList){0})) {
        add_missing(b, event->directive);
    }
}

CheckRows check_rows(Arena *arena, const CheckFailure *failure)
{
    Builder b = {arena, failure};
    CheckOutcome outcome = failure->event->outcome;
    add_rows_before(&b);
    if ((outcome == EVENT_NOT_FOUND || outcome == EVENT_WRONG_LINE) &&
        directive_can_be_paired(failure->event->directive))
        add_block(&b);
    else
        add_alone(&b);
    return b.made;
}
