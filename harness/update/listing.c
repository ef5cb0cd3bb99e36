#include "harness/update/listing.h"

#include "harness/update/block.h"
#include "harness/update/reword.h"

enum { MIN_RESEMBLANCE = 60 };

/* The variable that a row starts with, if it goes on as a definition does. */
static CaptureStyle subject_of(const Captures *captures, const CheckDirective *row)
{
    if (row->kind != CHECK_PLAIN || row->count > 1 || row->piece_count < 2)
        return (CaptureStyle){0};
    size_t piece = str_is(check_piece_text(row, 0), "attributes #");
    if (piece + 1 >= row->piece_count ||
        !str_starts_with(check_piece_text(row, piece + 1), STR(" = ")))
        return (CaptureStyle){0};
    CaptureStyle style = captures_style_of(captures, row, piece);
    return char_is_in(style.sigil, "!#") ? style : (CaptureStyle){0};
}

static Str defined_on(Str line)
{
    str_consume(&line, STR("attributes "));
    Str name = output_name_at(line);
    return str_starts_with(str_skip(line, name.len), STR(" = ")) ? name : (Str){0};
}

typedef struct {
    Rewrite *rewrite;
    const CheckDirective *next, *end; /* The rows that are still to be placed. */
    const CheckDirective *above;      /* NULL before the first has been passed. */
} Definitions;

/* A row that defines its own subject takes the next line like it that no variable has. */
static const CheckDirective *row_for(const Definitions *d, Str line, Str value)
{
    const Names *names = d->rewrite->names;
    const Variable *known = variables_find(&names->variables, value);
    for (const CheckDirective *row = d->next; known && row < d->end; row++)
        if (str_eq(subject_of(&names->captures, row).variable.name, known->name))
            return row;
    if (known || d->next == d->end || !char_is_digit(value.ptr[1]))
        return NULL;
    size_t subject = str_starts_with(d->next->text, STR("attributes"));
    return d->next->pieces[subject].kind == PIECE_STRING_DEFINITION &&
                   reword_fit(d->rewrite, d->next, line, true).fit.resemblance >= MIN_RESEMBLANCE
               ? d->next
               : NULL;
}

static void remove_until(Definitions *d, const CheckDirective *end)
{
    while (d->next < end)
        rewrite_remove(d->rewrite, d->above = d->next++);
}

static bool place_definition(Definitions *d, Str line, Str value)
{
    Rewrite *rewrite = d->rewrite;
    const CheckDirective *row = row_for(d, line, value);
    if (row) {
        Rewording rewording = reword_fit(rewrite, row, line, true);
        remove_until(d, row);
        if (rewording.fit.exists && !rewording.fit.broken_piece.ptr) {
            d->above = d->next++;
            return reword(rewrite, &rewording);
        }
        remove_until(d, row + 1);
    } else if (!variables_find(&rewrite->names->variables, value)) {
        return true;
    }
    const CheckDirective *neighbour = d->above ? d->above : d->next;
    return rewrite_insert(
        rewrite, &(Insertion){neighbour, d->above, true, rewrite_gap_of(rewrite, neighbour), line});
}

/* The line after that of the last match before the directive. */
static size_t first_line_after(const Rewrite *rewrite, const CheckDirective *directive)
{
    size_t first = 0;
    vec_each (event, &rewrite->result->events)
        if (event->outcome == EVENT_MATCHED && event->directive < directive)
            first = MAX_OF(first, output_line_at(rewrite->output, str_end(event->match)) + 1);
    return first;
}

static size_t end_line(const Rewrite *rewrite, const CheckEvent *failure)
{
    return str_end(failure->searched) == str_end(rewrite->result->input)
               ? rewrite->output->lines.len
               : output_line_at(rewrite->output, str_end(failure->searched) - 1);
}

bool listing_mend_definitions(Rewrite *rewrite, const CheckEvent *failure)
{
    const CheckDirectives *all = &rewrite->result->file->directives;
    Captures captures = captures_read(rewrite->arena, rewrite->result, rewrite->output);
    char sigil = subject_of(&captures, failure->directive).sigil;
    if (!sigil)
        return false;
    Definitions d = {rewrite, failure->directive, failure->directive};
    while (d.next > all->items && subject_of(&captures, d.next - 1).sigil == sigil)
        d.next--;
    while (d.end <= vec_last(all) && subject_of(&captures, d.end).sigil == sigil)
        d.end++;
    size_t line = first_line_after(rewrite, d.next), end = end_line(rewrite, failure);
    rewrite_begin(rewrite, (NameScope){d.next, MIN_OF(line, end - 1), .covers_function = true,
                                       .is_reshaped = true});
    for (; line < end; line++) {
        Str text = rewrite->output->lines.items[line], value = defined_on(text);
        if (value.len > 0 && value.ptr[0] == sigil && !place_definition(&d, text, value))
            return false;
    }
    remove_until(&d, d.end);
    return true;
}

static bool read_plain_rows(const Rewrite *rewrite, const CheckDirective *first, Rows *rows)
{
    const CheckDirective *last = vec_last(&rewrite->result->file->directives);
    for (const CheckDirective *row = first; row <= last && row->kind != CHECK_LABEL; row++) {
        if (row->kind != CHECK_PLAIN || row->count > 1 || row->has_definitions)
            return false;
        vec_push(rewrite->arena, rows, row);
    }
    return rows->len > 1;
}

bool listing_mend_lines(Rewrite *rewrite, const CheckEvent *failure)
{
    const CheckEvent *label = block_label_of(rewrite->result, failure->directive);
    const CheckDirective *first =
        label ? label->directive + 1 : rewrite->result->file->directives.items;
    AlignmentJob job = {rewrite->result, .keeps_every_row = true};
    if (failure->directive->kind != CHECK_PLAIN || !read_plain_rows(rewrite, first, &job.rows))
        return false;
    size_t start = first_line_after(rewrite, first);
    for (size_t at = start, end = end_line(rewrite, failure); at < end; at++)
        vec_push(rewrite->arena, &job.lines, rewrite->output->lines.items[at]);
    const size_t *lines = alignment_find(rewrite->arena, &job);
    if (!lines)
        return false;
    rewrite_begin(rewrite, (NameScope){first, start});
    for (size_t i = 0; i < job.rows.len; i++) {
        const CheckDirective *row = job.rows.items[i];
        Str line = job.lines.items[lines[i]];
        if (check_try(rewrite->arena, rewrite->result, row, line, false).outcome == EVENT_MATCHED)
            continue;
        Rewording rewording = reword_fit(rewrite, row, line, false);
        if (reword_is_unrelated(&rewording) || reword_changes_subject(&rewording) ||
            !reword(rewrite, &rewording))
            return false;
    }
    return true;
}
