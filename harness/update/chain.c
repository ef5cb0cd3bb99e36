#include "harness/update/chain.h"

#include "harness/generate/directive_line.h"
#include "harness/text/word_diff.h"
#include "harness/update/alignment.h"
#include "harness/update/block.h"
#include "harness/update/ending.h"
#include "harness/update/reword.h"
#include "harness/update/sketch.h"

#include <limits.h>

enum { MAX_MOVED_LINES = 256, MAX_MOVE = 8, MIN_MOVED_RESEMBLANCE = 75 };

typedef struct {
    Rewrite *rewrite;
    AlignmentJob job;
    size_t first_line; /* In the output. */
} Chain;

/* The searched text ends with the next LABEL's match, whose line is not the chain's to take. */
static void read_lines(Chain *chain, const CheckEvent *failure)
{
    const Output *output = chain->rewrite->output;
    size_t end = output->lines.len;
    if (str_end(failure->searched) < str_end(chain->rewrite->result->input))
        end = output_line_at(output, str_end(failure->searched) - 1);
    chain->first_line = output_line_at(output, failure->searched.ptr) + 1;
    chain->job.lines = strlist_skip(output->lines, MIN_OF(chain->first_line, output->lines.len));
    chain->job.lines.len = MIN_OF(end - MIN_OF(end, chain->first_line), CHAIN_MAX_LINES);
}

static bool has_row_for(const Chain *chain, Str line)
{
    vec_each (row, &chain->job.rows)
        if (sketch_may_match(chain->rewrite->result, *row, line) && (*row)->text.len > 3)
            return true;
    return false;
}

/* The word that the line has in place of one word of `model`; empty if they differ otherwise. */
static Str other_name(Str model, Str line)
{
    for (; model.len > 0; model = str_skip(model, 1), line = str_skip(line, 1)) {
        Str word = str_take_while(&line, char_is_in_word);
        Str own = str_take_while(&model, char_is_in_word);
        if (!str_eq(own, word))
            return own.len > 0 && str_eq(model, line) ? word : (Str){0};
        if (!str_eq(str_head(model, 1), str_head(line, 1)))
            break;
    }
    return (Str){0};
}

/* In an unknown language, the next block starts with a line like that of the chain's LABEL. One
 * whose name the block has mentioned is a part of it. */
static void stop_at_line_like_label(Chain *chain, const CheckDirective *row)
{
    const Output *output = chain->rewrite->output;
    const CheckEvent *label = block_label_of(chain->rewrite->result, row);
    Str model = label ? output->lines.items[output_line_at(output, label->match.ptr)] : (Str){0};
    for (size_t at = 0; label && at < chain->job.lines.len; at++) {
        Str line = chain->job.lines.items[at], name = other_name(model, line);
        if (name.len > 0 && name.len < str_trim(line).len && !has_row_for(chain, line) &&
            !word_find(str_between(str_end(model), line.ptr), name))
            chain->job.lines.len = at;
    }
}

/* A chain goes no further than a function's start that none of its rows was written for. */
static void stop_at_next_function(Chain *chain, const CheckDirective *row)
{
    const Output *output = chain->rewrite->output;
    OutputFunction function;
    if (!output_function_around(output, chain->first_line - 1, &function)) {
        stop_at_line_like_label(chain, row);
        return;
    }
    for (size_t at = function.end - MIN_OF(function.end, chain->first_line);
         at < chain->job.lines.len; at++)
        if (dialect_function_at(&output->dialect, output->written, chain->first_line + at,
                                &function) &&
            !has_row_for(chain, chain->job.lines.items[at]))
            chain->job.lines.len = at;
}

static void claim_lines(Chain *chain, const CheckDirective *next)
{
    StrList lines = chain->job.lines;
    uint32_t *costs = NEW_ARRAY(chain->rewrite->arena, uint32_t, lines.len + 1), *last = NULL;
    for (size_t at = 0; at < lines.len; at++)
        if (sketch_may_match(chain->rewrite->result, next, lines.items[at]))
            *(last = &costs[at]) = COST_CLAIMED;
    if (last)
        *last = COST_SURELY_CLAIMED;
    chain->job.claim_costs = costs;
}

static void read_chain(Chain *chain, const CheckEvent *failure)
{
    const CheckDirective *next = failure->directive;
    for (; next && row_is_chained(next) && chain->job.rows.len < CHAIN_MAX_ROWS;
         next = row_after(chain->rewrite->result->file, next))
        vec_push(chain->rewrite->arena, &chain->job.rows, next);
    chain->job.has_all_rows = !next || !row_is_chained(next);
    read_lines(chain, failure);
    stop_at_next_function(chain, failure->directive);
    if (next && chain->job.has_all_rows)
        claim_lines(chain, next);
}

static long indent_of(Str line)
{
    size_t spaces = 0;
    while (spaces < line.len && line.ptr[spaces] == ' ')
        spaces++;
    return (long)spaces;
}

static Str gap_for(const Rewrite *rewrite, const CheckDirective *row, Str own_line, Str line)
{
    Str gap = rewrite_gap_of(rewrite, row);
    long deeper = indent_of(line) - indent_of(own_line);
    if (deeper == 0 || row->kind == CHECK_EMPTY || (long)gap.len <= indent_of(own_line))
        return gap;
    return str_format(rewrite->arena, "%*s", (int)MAX_OF((long)gap.len + deeper, 1), "");
}

/* A comment above a row is about that row, so new ones go before it. */
static bool comment_is_above(const Rewrite *rewrite, const CheckDirective *row)
{
    Str text = rewrite->result->file->source.text;
    DirectiveLine own = directive_line_at(text, check_directive_head(row).ptr);
    Str before = str_trim_right(str_between(text.ptr, own.whole.ptr));
    Str above = str_trim(str_last_line(before));
    return row->line > row[-1].line + 1 && str_trim(own.leader).len > 0 &&
           str_consume(&above, str_trim(own.leader)) && !str_contains(above, STR(":"));
}

/* The first of the row's variables that a new row would not be given. */
static Str unknown_use(const Rewrite *rewrite, const CheckDirective *row)
{
    for (size_t i = 0; i < row->piece_count; i++)
        if (row->pieces[i].kind == PIECE_STRING_USE &&
            !captures_style_of(&rewrite->names->captures, row, i).sigil)
            return check_piece_text(row, i);
    return (Str){0};
}

/* A row that has moved to this line would come back as plain text. */
static bool spare_variables(Rewrite *rewrite, const CheckDirective *row, Str line)
{
    Str use = unknown_use(rewrite, row);
    Fit fit = use.len > 0 ? reword_fit(rewrite, row, line, false).fit : (Fit){0};
    return !fit.exists || fit.broken_piece.ptr || fit.resemblance < MIN_MOVED_RESEMBLANCE ||
           rewrite_refuse(rewrite, row,
                          str_format(rewrite->arena, "would lose its %.*s", STR_ARG(use)));
}

/* For a line that is inserted above `row`. */
static bool spare_rows_below(Chain *chain, const CheckDirective *row, Str line)
{
    vec_each (other, &chain->job.rows)
        if (*other > row && *other <= row + MAX_MOVE &&
            !spare_variables(chain->rewrite, *other, line))
            return false;
    return true;
}

/* For a row that is removed above the line `first`. */
static bool spare_row(Chain *chain, const CheckDirective *row, size_t first)
{
    for (size_t at = first; at < MIN_OF(first + MAX_MOVE, chain->job.lines.len); at++)
        if (!spare_variables(chain->rewrite, row, chain->job.lines.items[at]))
            return false;
    return true;
}

/* Inserts the lines from `first` to before `own`, the row's, with blanks as the row has them. */
static bool insert_lines(Chain *chain, const CheckDirective *row, size_t first, size_t own)
{
    Rewrite *rewrite = chain->rewrite;
    StrList written = strlist_skip(rewrite->output->written, chain->first_line);
    for (size_t at = first; at < own; at++) {
        Str line = dialect_checked_part(&rewrite->output->dialect, written.items[at]);
        Insertion insertion = {row, comment_is_above(rewrite, row) ? row - 1 : NULL,
                               .gap = gap_for(rewrite, row, written.items[own], line), line};
        if ((str_contains(line, STR("\t")) && !str_contains(row->written, STR("\t"))) ||
            (rewrite->is_generated && !rewrite_copies_spacing(rewrite)))
            insertion.line = output_checked(rewrite->output, chain->first_line + at);
        if (!spare_rows_below(chain, row, chain->job.lines.items[at]) ||
            !rewrite_insert(rewrite, &insertion))
            return false;
    }
    return true;
}

static void remove_row(Chain *chain, const CheckDirective *row)
{
    const CheckFile *file = chain->rewrite->result->file;
    const CheckDirective *end = row_after(file, row);
    for (const CheckDirective *each = row; each != end && each <= vec_last(&file->directives);
         each++)
        if (each->kind != CHECK_NOT)
            rewrite_remove(chain->rewrite, each);
}

static bool has_same(const Chain *chain, const CheckDirective *row)
{
    return row < vec_last(&chain->rewrite->result->file->directives) && row[1].kind == CHECK_SAME;
}

/* Among lines that have changed, "1" does not hold for "16", whatever FileCheck says. Nor does a
 * generated row for a line that has grown. */
static bool falls_short(const Chain *chain, const CheckDirective *row, Str match, size_t at)
{
    const Rewrite *rewrite = chain->rewrite;
    Str line = str_trim_right(output_checked(rewrite->output, chain->first_line + at));
    if (rewrite->changed_words <= 1 || str_end(match) >= str_end(line))
        return false;
    return (rewrite->is_generated && !has_same(chain, row)) ||
           (char_is_digit(*str_end(match)) && char_is_digit(row->text.ptr[row->text.len - 1]));
}

/* Among whole lines that have changed, a scrap such as ")" has found its line by chance. */
static bool is_scrap(const Chain *chain, const CheckDirective *row, Str match, size_t at)
{
    const Rewrite *rewrite = chain->rewrite;
    Str line = str_trim(output_checked(rewrite->output, chain->first_line + at));
    return rewrite->changed_words > 1 && match.ptr > line.ptr && 2 * match.len < line.len &&
           !has_same(chain, row) && fit_is_plain_text(row) && ending_follows_whole_line(rewrite);
}

static bool holds(const Chain *chain, const CheckDirective *row, Str line)
{
    const Rewrite *rewrite = chain->rewrite;
    return row->kind == CHECK_EMPTY
               ? line.len == 0
               : check_try(rewrite->arena, rewrite->result, row, line, false).outcome ==
                     EVENT_MATCHED;
}

static bool pair_row(Chain *chain, const CheckDirective *row, size_t at)
{
    Rewrite *rewrite = chain->rewrite;
    Str line = chain->job.lines.items[at];
    if (row->kind == CHECK_EMPTY)
        return true;
    CheckEvent event = check_try(rewrite->arena, rewrite->result, row, line, true);
    bool is_by_chance = event.outcome == EVENT_MATCHED && is_scrap(chain, row, event.match, at);
    if (event.outcome == EVENT_MATCHED && !is_by_chance &&
        !falls_short(chain, row, event.match, at)) {
        names_note_match(rewrite->names, &event);
        return true;
    }
    Rewording rewording =
        is_by_chance || (rewrite->is_generated && !has_same(chain, row))
            ? reword_fit(rewrite, row, output_checked(rewrite->output, chain->first_line + at),
                         true)
            : reword_fit(rewrite, row, line, false);
    return reword(rewrite, &rewording);
}

/* Whether the next row's variables can be trusted: a SAME or a NOT would have to run first, and a
 * variable that has moved must be read from the new text. */
static bool may_go_on(const Chain *chain, size_t row)
{
    Rows rows = chain->job.rows;
    return row + 1 < rows.len && rows.items[row] + 1 == rows.items[row + 1] &&
           chain->rewrite->names->moved.len == 0;
}

/* Where a later row turns out otherwise than the sketches said, the next alignment starts there. */
static bool follow(Chain *chain, const size_t *lines)
{
    size_t trusted = chain->job.has_all_rows ? chain->job.rows.len : chain->job.rows.len / 2;
    for (size_t row = 0, first = 0; row < trusted; row++) {
        const CheckDirective *directive = chain->job.rows.items[row];
        size_t at = lines[row];
        if (at == ROW_IS_GONE) {
            if (!spare_row(chain, directive, first))
                return chain->rewrite->edits.len > 0;
            remove_row(chain, directive);
            continue;
        }
        Str line = chain->job.lines.items[at];
        if (row > 0 && chain->rewrite->names->captures.styles.len == 0 &&
            sketch_may_match(chain->rewrite->result, directive, line) &&
            !holds(chain, directive, line))
            return true;
        size_t sound_edits = chain->rewrite->edits.len;
        if (!insert_lines(chain, directive, first, at) || !pair_row(chain, directive, at)) {
            chain->rewrite->edits.len = sound_edits;
            return sound_edits > 0;
        }
        if (!may_go_on(chain, row))
            return true;
        first = at + 1;
    }
    return true;
}

/* Sketches do not see variables. The line on which the first row keeps them all, with the fewest
 * other words changed, may lie further down. */
static bool follow_first_row(Chain *chain)
{
    const CheckDirective *row = chain->job.rows.items[0];
    size_t best = ROW_IS_GONE;
    unsigned least = UINT_MAX;
    for (size_t at = 0; row->has_uses && at < MIN_OF(chain->job.lines.len, MAX_MOVED_LINES); at++) {
        if (chain->job.claim_costs && chain->job.claim_costs[at] == COST_SURELY_CLAIMED)
            break;
        Rewording r = reword_fit(chain->rewrite, row, chain->job.lines.items[at], false);
        if (!r.fit.exists || r.fit.differences.len > 1 || r.fit.broken_piece.ptr ||
            r.fit.dropped_name.ptr || r.fit.swaps_a_name ||
            r.fit.resemblance < MIN_MOVED_RESEMBLANCE || r.fit.cost > least)
            continue;
        best = r.fit.cost < least ? at : ROW_IS_GONE;
        least = r.fit.cost;
    }
    return best != ROW_IS_GONE && insert_lines(chain, row, 0, best) && pair_row(chain, row, best);
}

bool chain_mend(Rewrite *rewrite, const CheckEvent *failure)
{
    Chain chain = {rewrite, {rewrite->result, .knows_variables = true}};
    read_chain(&chain, failure);
    NameScope scope = {failure->directive, chain.first_line - 1};
    rewrite_begin(rewrite, scope);
    const size_t *lines = alignment_find(rewrite->arena, &chain.job);
    /* If two lines have become one, a like line further down is not the row's. */
    bool is_joined = lines[0] != ROW_IS_GONE && lines[0] > 0 &&
                     failure->directive->kind == CHECK_NEXT &&
                     holds(&chain, failure->directive,
                           str_head(failure->searched, str_find_byte(failure->searched, '\n')));
    if (!is_joined && !follow(&chain, lines)) {
        rewrite_begin(rewrite, scope);
        return follow_first_row(&chain);
    }
    return rewrite->edits.len > 0 ||
           rewrite_refuse(
               rewrite, failure->directive,
               STR("also matches the rest of the line before, so FileCheck takes it to be there"));
}
