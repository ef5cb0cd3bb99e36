#include "harness/check/annotations.h"

#include "base/map.h"

static const Marker markers[] = {
    [EVENT_MATCHED] = {'^', INK_GREEN, false, ""},
    [EVENT_ABSENT] = {'X', INK_GREEN, false, ""},
    [EVENT_DISCARDED] = {'!', INK_CYAN, false, "discard: overlaps earlier match"},
    [EVENT_NOT_FOUND] = {'X', INK_RED, true, "error: no match found"},
    [EVENT_EXCLUDED] = {'!', INK_RED, true, "error: no match expected"},
    [EVENT_WRONG_LINE] = {'!', INK_RED, true, "error: match on wrong line"},
    [EVENT_INVALID] = {'X', INK_RED, true, "error: match failed for invalid pattern"},
};
static const Marker intended_marker = {'?', INK_MAGENTA, true, "possible intended match"};

static size_t column_of(Str input, const char *at)
{
    return (size_t)(at - lines_around(str_between(input.ptr, at), at).ptr) + 1;
}

/* With an empty `note`, the marker's own is shown. */
static Annotation annotate(LineIndex *lines, const CheckEvent *event, const Marker *marker,
                           Note note)
{
    Annotation a = {.directive = event->directive,
                    .note = note.text.len ? note.text : str_from(marker->note),
                    .marker = *marker,
                    .is_good_match = event->outcome == EVENT_MATCHED,
                    .first_line = lines_number(lines, note.range.ptr),
                    .last_line = lines_number(lines, str_end(note.range)),
                    .start_column = column_of(lines->text, note.range.ptr),
                    .end_column = column_of(lines->text, str_end(note.range))};
    if (a.first_line == a.last_line) {
        if (note.text.len && a.start_column == a.end_column)
            a.marker.lead = ' ';
        a.end_column = MAX_OF(a.end_column, a.start_column + 1);
    } else if (a.end_column == 1) {
        a.last_line--;
        a.end_column = SIZE_MAX;
    }
    return a;
}

static void add_event(Annotations *all, LineIndex *lines, const CheckEvent *event,
                      const EventNotes *notes, bool verbose)
{
    Arena *arena = lines->arena;
    const Marker *marker = &markers[event->outcome];
    vec_push(
        arena, all,
        annotate(lines, event, marker, (Note){event->match.ptr ? event->match : event->searched}));
    if (event->outcome == EVENT_WRONG_LINE && !verbose)
        return;
    vec_each (problem, &event->problems)
        vec_push(
            arena, all,
            annotate(lines, event, marker, (Note){str_head(event->searched, 0), problem->message}));
    vec_each (note, &notes->values)
        vec_push(arena, all, annotate(lines, event, marker, *note));
    if (notes->intended)
        vec_push(arena, all,
                 annotate(lines, event, &intended_marker, (Note){{notes->intended, 0}}));
}

static void add_directive_label(Buf *label, Printer *printer, const CheckDirective *directive)
{
    static const char *const kinds[] = {
        [CHECK_PLAIN] = "check:", [CHECK_NEXT] = "next:", [CHECK_SAME] = "same:",
        [CHECK_EMPTY] = "empty:", [CHECK_NOT] = "not:",   [CHECK_DAG] = "dag:",
        [CHECK_LABEL] = "label:", [CHECK_END] = "eof:"};
    buf_add_c(label, directive->count > 1 ? "count:" : kinds[directive->kind]);
    if (directive->prefix->source == &printer->file->source) {
        buf_add_u64(label, lines_number(&printer->file_lines, directive->written.ptr));
        return;
    }
    buf_add_c(label, "imp");
    buf_add_u64(label, (size_t)(directive - printer->file->implicit_nots.items) + 1);
}

/* The annotations of a directive that has several are numbered. */
static void add_labels(Annotations *all, Printer *printer)
{
    Arena *arena = printer->out.arena;
    IdMap totals = {0}, numbers = {0};
    vec_each (a, all)
        idmap_insert(arena, &totals, (uintptr_t)a->directive, NULL)->number++;
    vec_each (a, all) {
        Buf label = buf_new(arena);
        add_directive_label(&label, printer, a->directive);
        if (idmap_find(&totals, (uintptr_t)a->directive)->number > 1) {
            buf_add_byte(&label, '\'');
            buf_add_u64(&label,
                        idmap_insert(arena, &numbers, (uintptr_t)a->directive, NULL)->number++);
        }
        a->label = buf_str(&label);
    }
}

Annotations annotations_of(Printer *printer, const CheckResult *result, const EventNotes *notes,
                           bool verbose)
{
    Annotations all = {0};
    for (size_t i = 0; i < result->events.len; i++)
        add_event(&all, &printer->input_lines, &result->events.items[i], &notes[i], verbose);
    add_labels(&all, printer);
    return all;
}
