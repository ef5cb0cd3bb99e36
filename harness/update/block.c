#include "harness/update/block.h"

#include "harness/update/reword.h"
#include "harness/update/sketch.h"

#include <limits.h>

enum { MIN_WRITTEN_ROWS = 3, MIN_KEPT_RESEMBLANCE = 35, ASSEMBLY_INDENT = 2 };

const CheckEvent *block_label_of(const CheckResult *result, const CheckDirective *directive)
{
    for (size_t i = result->events.len; i-- > 0;) {
        const CheckEvent *event = &result->events.items[i];
        if (event->directive->kind == CHECK_LABEL && event->directive < directive &&
            event->outcome == EVENT_MATCHED)
            return event;
    }
    return NULL;
}

/* The rows end at a CHECK that stands apart from them. NOTs, SAMEs and DAGs among them show that
 * someone chose what to check. */
static bool read_rows(const Rewrite *rewrite, Block *block)
{
    const CheckDirective *next = block->label->directive + 1;
    const CheckDirective *last = vec_last(&rewrite->result->file->directives);
    if (next <= last && next->kind == CHECK_SAME)
        block->signature = next++;
    for (; next <= last && next->kind != CHECK_LABEL; next++) {
        if (next->kind == CHECK_PLAIN && block->rows.len > 0 && next->line > next[-1].line + 1)
            break;
        if ((next->kind != CHECK_PLAIN && !row_is_chained(next)) || next->count > 1)
            return false;
        vec_push(rewrite->arena, &block->rows, next);
    }
    block->next = next > last || next->kind == CHECK_LABEL ? NULL : next;
    return block->rows.len > 0;
}

static size_t count_chained(const Block *block)
{
    size_t count = 0;
    vec_each (row, &block->rows)
        count += row_is_chained(*row);
    return count;
}

/* A chain that starts anywhere but at the function's top or at a label was put there by hand. */
static bool has_chosen_start(const Block *block)
{
    for (size_t i = 1; i < block->rows.len; i++)
        if (!row_is_chained(block->rows.items[i]) &&
            !str_ends_with(block->rows.items[i]->text, STR(":")))
            return count_chained(block) > 0;
    return false;
}

static bool is_blank(const Output *output, size_t line)
{
    return str_trim(output->lines.items[line]).len == 0;
}

static bool is_trailing(const Output *output, size_t line)
{
    return is_blank(output, line) ||
           dialect_finds(&output->dialect, RULE_TRAILING, output->written.items[line], NULL);
}

/* "loop" for the line "loop:"; empty for a line that is no label. */
static Str label_on(const Output *output, size_t line)
{
    Str text = str_trim(output->lines.items[line]), word = str_take_until(&text, ' ');
    return str_consume_suffix(&word, STR(":")) && (text.len == 0 || !char_is_alnum(text.ptr[0])) &&
                   !str_starts_with(text, STR("$")) && !str_starts_with(text, STR("%"))
               ? word
               : (Str){0};
}

/* The first line that does something. */
static size_t first_code_line(const Output *output, const OutputFunction *function)
{
    size_t line = function->body;
    while (line < function->end && (is_trailing(output, line) || label_on(output, line).len > 0))
        line++;
    return line;
}

static bool is_written_line_by_line(const Output *output, const Block *block)
{
    return !block->next && block->lines[block->rows.len - 1] >= block->function.body &&
           block->rows.len >= MIN_WRITTEN_ROWS && count_chained(block) > 0 &&
           (row_is_chained(block->rows.items[0]) ||
            block->lines[0] <= first_code_line(output, &block->function));
}

/* Whether the directive after the rows is about the function too, so that they must leave room. */
static bool is_continued(const Rewrite *rewrite, const Block *block)
{
    for (size_t at = block->function.body; block->next && at < block->function.end; at++)
        if (sketch_may_match(rewrite->result, block->next, rewrite->output->lines.items[at]))
            return true;
    return false;
}

static bool align(const Rewrite *rewrite, Block *block)
{
    AlignmentJob job = {rewrite->result, block->rows, .has_all_rows = true};
    for (size_t at = block->function.start + 1; at < block->function.end; at++)
        vec_push(rewrite->arena, &job.lines, rewrite->output->lines.items[at]);
    /* The line that closes the function is no successor of a lost line. */
    uint32_t *costs = NEW_ARRAY(rewrite->arena, uint32_t, job.lines.len + 1);
    if (block->function.is_closed)
        costs[job.lines.len - 1] = COST_SURELY_CLAIMED;
    job.claim_costs = costs;
    const size_t *found = alignment_find(rewrite->arena, &job);
    size_t *lines = NEW_ARRAY(rewrite->arena, size_t, block->rows.len);
    for (size_t row = 0; found && row < block->rows.len; row++)
        lines[row] =
            found[row] == ROW_IS_GONE ? ROW_IS_GONE : found[row] + block->function.start + 1;
    block->lines = lines;
    return found;
}

/* Checks that go on past the function's end are about more than the function. */
static bool reaches_beyond(const Rewrite *rewrite, const Block *block, Str region)
{
    const Output *output = rewrite->output;
    size_t last = block->rows.len - 1, end = output_line_at(output, str_end(region));
    if (block->lines[last] != ROW_IS_GONE &&
        sketch_may_match(rewrite->result, block->rows.items[last],
                         output->lines.items[block->lines[last]]))
        return false;
    for (size_t at = block->function.end; at < end; at++)
        if (sketch_may_match(rewrite->result, block->rows.items[last], output->lines.items[at]))
            return true;
    return false;
}

bool block_find(const Rewrite *rewrite, const CheckEvent *failure, Block *block)
{
    const Output *output = rewrite->output;
    *block = (Block){block_label_of(rewrite->result, failure->directive)};
    if (!block->label || !read_rows(rewrite, block) || has_chosen_start(block) ||
        failure->directive > *vec_last(&block->rows))
        return false;
    size_t start = output_line_at(output, block->label->match.ptr);
    return dialect_function_at(&output->dialect, output->written, start, &block->function) &&
           (str_end(failure->searched) == str_end(rewrite->result->input) ||
            output_line_at(output, str_end(failure->searched)) >= block->function.end) &&
           !is_continued(rewrite, block) && align(rewrite, block) &&
           !reaches_beyond(rewrite, block, failure->searched) &&
           (rewrite->is_generated || is_written_line_by_line(output, block));
}

bool block_has_new_part(const Rewrite *rewrite, const Block *block, const CheckEvent *failure)
{
    size_t own = failure->directive < block->rows.items[0]
                     ? ROW_IS_GONE
                     : block->lines[failure->directive - block->rows.items[0]];
    size_t row = 0;
    for (size_t at = block->function.body; own != ROW_IS_GONE && at < block->function.end; at++) {
        while (row < block->rows.len &&
               (block->lines[row] == ROW_IS_GONE || block->lines[row] < at))
            row++;
        Str label = label_on(rewrite->output, at);
        if (label.len > 0 && (row == block->rows.len || block->lines[row] != at) &&
            str_contains(rewrite->output->lines.items[own], label))
            return true;
    }
    return false;
}

typedef struct {
    Rewrite *rewrite;
    const Output *output;
    const Block *block;
    bool skips_blank_lines;
    const CheckDirective *above; /* The last directive to have been passed. */
    size_t done;                 /* The line after the last that has a check. */
} Writer;

static long indent_of(const Output *output, size_t line)
{
    Str text = output->written.items[line];
    size_t blanks = str_take_while(&text, char_is_blank).len;
    return blanks > 0 && output->dialect.rules[RULE_TRAILING].code ? ASSEMBLY_INDENT : (long)blanks;
}

/* The patterns start in one column, and are indented as their lines are. */
static Str gap_for(const Writer *w, size_t line, bool starts_chain)
{
    const Block *block = w->block;
    long width = 1, least = LONG_MAX;
    for (size_t row = 0; row < block->rows.len; row++) {
        const CheckDirective *model = block->rows.items[row];
        if (block->lines[row] == ROW_IS_GONE || model->kind == CHECK_EMPTY ||
            is_blank(w->output, block->lines[row]))
            continue;
        long deeper = indent_of(w->output, line) - indent_of(w->output, block->lines[row]);
        long gap = (long)rewrite_gap_of(w->rewrite, model).len;
        bool is_same_kind = row_is_chained(model) != starts_chain;
        bool fits =
            sketch_may_match(w->rewrite->result, model, w->output->lines.items[block->lines[row]]);
        long distance = 4L * !fits + 2L * !is_same_kind + (deeper != 0);
        if (distance >= least)
            continue;
        least = distance;
        width = gap + deeper;
        if (!is_same_kind && gap > 1)
            width += starts_chain ? (long)STR("-NEXT").len : -(long)STR("-NEXT").len;
        if (distance == 0)
            break;
    }
    return str_format(w->rewrite->arena, "%*s", (int)MAX_OF(width, 1), "");
}

static bool add_row(Writer *w, size_t line)
{
    bool starts_chain = w->done != line, has_text = !is_blank(w->output, line);
    if (!has_text && (starts_chain || w->skips_blank_lines))
        return true;
    w->done = line + 1;
    return rewrite_insert(w->rewrite,
                          &(Insertion){w->above, w->above, starts_chain,
                                       has_text ? gap_for(w, line, starts_chain) : (Str){0},
                                       output_checked(w->output, line)});
}

static bool add_rows(Writer *w, size_t first, size_t end)
{
    for (size_t line = first; line < end; line++)
        if (!add_row(w, line))
            return false;
    return true;
}

/* Scripts leave out some comments, and a person may leave out anything but part of a word. */
static bool holds_as_it_is(Writer *w, const CheckDirective *row, Str line)
{
    Rewrite *rewrite = w->rewrite;
    for (size_t i = 0; i < row->piece_count; i++)
        if (captures_style_of(&rewrite->names->captures, row, i).sigil)
            return false;
    CheckEvent event = check_try(rewrite->arena, rewrite->result, row, line, true);
    if (event.outcome != EVENT_MATCHED)
        return false;
    Str before = str_between(line.ptr, event.match.ptr),
        rest = str_between(str_end(event.match), str_end(line));
    if (rest.len > 0 && char_is_digit(rest.ptr[0]) &&
        char_is_digit(row->text.ptr[row->text.len - 1]))
        return false;
    bool is_comment = rest.len > 2 && rest.ptr[0] == ' ' && char_is_in(rest.ptr[1], "#;@/!") &&
                      char_is_in(rest.ptr[2], " /");
    return !rewrite->is_generated || !rewrite->names->scope.is_reshaped ||
           (str_trim(before).len == 0 && (is_comment || str_trim(rest).len == 0));
}

/* A script gives the entry block a variable of its own kind while nothing refers to it. */
static bool hides_a_label(const Writer *w, const CheckDirective *row, size_t line)
{
    Str value = str_concat(w->rewrite->arena, STR("%"), label_on(w->output, line));
    const StrEntry *mentions = strmap_find(&w->rewrite->names->mentions, value);
    return w->rewrite->names->scope.is_reshaped && str_ends_with(row->text, STR(":.*:]]")) &&
           w->rewrite->names->captures.captures_labels && mentions && mentions->number > 1;
}

static bool replace_row(Writer *w, const CheckDirective *row, size_t line)
{
    rewrite_remove(w->rewrite, row);
    w->above = row;
    return add_row(w, line);
}

static bool pair_row(Writer *w, const CheckDirective *row, size_t line)
{
    Rewrite *rewrite = w->rewrite;
    Str text = w->output->lines.items[line];
    if ((row_is_chained(row) && w->done != line) || hides_a_label(w, row, line))
        return replace_row(w, row, line);
    if (!str_contains(row->text, STR("preds")))
        text = output_checked(w->output, line);
    if (row->kind != CHECK_EMPTY && !holds_as_it_is(w, row, text)) {
        Rewording r = reword_fit(rewrite, row, text, rewrite->is_generated);
        bool is_other_line =
            reword_is_unrelated(&r) ||
            (r.fit.differences.len > 1 && r.fit.resemblance < MIN_KEPT_RESEMBLANCE) ||
            (r.fit.differences.len > 0 && !row_is_chained(row) && w->done == line &&
             str_ends_with(row->text, STR(":")) && !str_contains(text, STR(":")));
        if (is_other_line || (r.fit.broken_piece.ptr && rewrite->is_generated))
            return replace_row(w, row, line);
        if (!reword(rewrite, &r))
            return false;
    }
    w->above = row;
    w->done = line + 1;
    return true;
}

static bool pair_signature(Writer *w)
{
    const Block *block = w->block;
    Str line = output_checked(w->output, block->function.start);
    Str rest = str_between(MIN_OF(str_end(block->label->match), str_end(line)), str_end(line));
    w->above = block->signature;
    if (holds_as_it_is(w, block->signature, rest))
        return true;
    Rewording r = reword_fit(w->rewrite, block->signature, rest, w->rewrite->is_generated);
    return reword(w->rewrite, &r);
}

/* Where new rows start, before the row that has `line`. A CHECK may skip blank lines, and the
 * first may skip what comes before the code. */
static size_t first_new_line(const Writer *w, const CheckDirective *row, size_t line)
{
    const Block *block = w->block;
    if (w->done == block->function.start + 1 && !row_is_chained(block->rows.items[0]))
        return row == block->rows.items[0] && is_trailing(w->output, line)
                   ? line
                   : MIN_OF(first_code_line(w->output, &block->function), line);
    size_t first = w->done;
    while (row && !row_is_chained(row) && first < line && is_blank(w->output, first))
        first++;
    return first == line ? line : w->done;
}

/* A person's checks go on to the function's end only if they reached the end of one of its parts.
 */
static size_t end_of_checks(const Writer *w)
{
    const Block *block = w->block;
    size_t end = block->function.end - block->function.is_closed;
    while (end > w->done && is_trailing(w->output, end - 1))
        end--;
    bool is_at_boundary =
        w->done >= end || is_trailing(w->output, w->done) || label_on(w->output, w->done).len > 0;
    return w->rewrite->is_generated || is_at_boundary ? end : w->done;
}

static bool is_reshaped(const Rewrite *rewrite, const Block *block)
{
    size_t previous = block->function.start, changed = 0;
    for (size_t row = 0; row < block->rows.len; previous = block->lines[row++]) {
        if (block->lines[row] == ROW_IS_GONE ||
            (row_is_chained(block->rows.items[row]) && block->lines[row] != previous + 1))
            return true;
        changed += !sketch_may_match(rewrite->result, block->rows.items[row],
                                     rewrite->output->lines.items[block->lines[row]]);
    }
    return changed > 1;
}

static bool skips_blank_lines(const Output *output, const Block *block)
{
    vec_each (row, &block->rows)
        if ((*row)->kind == CHECK_EMPTY)
            return false;
    return output->dialect.rules[RULE_LABEL].code;
}

bool block_mend(Rewrite *rewrite, const Block *block)
{
    Writer w = {rewrite,
                rewrite->output,
                block,
                skips_blank_lines(rewrite->output, block),
                block->label->directive,
                block->function.start + 1};
    rewrite_begin(rewrite, (NameScope){w.above + 1, block->function.start, .covers_function = true,
                                       .is_reshaped = is_reshaped(rewrite, block)});
    if (block->signature && !pair_signature(&w))
        return false;
    for (size_t i = 0; i < block->rows.len; i++) {
        const CheckDirective *row = block->rows.items[i];
        size_t line = block->lines[i];
        if (line == ROW_IS_GONE) {
            rewrite_remove(rewrite, w.above = row);
            continue;
        }
        if (!add_rows(&w, first_new_line(&w, row, line), line) || !pair_row(&w, row, line))
            return false;
    }
    size_t end = end_of_checks(&w);
    return add_rows(&w, first_new_line(&w, NULL, end), end);
}
