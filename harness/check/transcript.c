#include "harness/check/transcript.h"

#include "harness/check/breaks.h"

static void print_verdict(Printer *printer, const CheckEvent *event)
{
    const CheckDirective *directive = event->directive;
    bool is_expected = directive->kind != CHECK_NOT, is_found = event->match.ptr != NULL;
    Buf message = buf_new(printer->out.arena);
    buf_add(&message, check_directive_name(message.arena, directive));
    buf_printf(&message, ": %s string %s in input", is_expected ? "expected" : "excluded",
               is_found ? "found" : "not found");
    if (directive->count > 1)
        buf_printf(&message, " (%u out of %u)", event->round, directive->count);
    printer_at_directive(printer, directive,
                         is_expected == is_found ? SEVERITY_REMARK : SEVERITY_ERROR,
                         buf_str(&message));
    if (is_found)
        printer_note(printer, event->match, STR("found here"));
    else
        printer_note(printer, str_head(event->searched, 0), STR("scanning from here"));
}

static void print_search(Printer *printer, const CheckEvent *event, const EventNotes *notes)
{
    vec_each (problem, &event->problems)
        printer_error(printer, problem);
    if (event->outcome != EVENT_INVALID)
        print_verdict(printer, event);
    vec_each (note, &notes->values)
        printer_note(printer, note->range, note->text);
    if (notes->intended)
        printer_note(printer, (Str){notes->intended, 0}, STR("possible intended match here"));
    if (event->outcome == EVENT_DISCARDED)
        printer_note(printer, event->overlapped,
                     STR("match discarded, overlaps earlier DAG match here"));
}

static void print_wrong_line(Printer *printer, const CheckEvent *event)
{
    Arena *arena = printer->out.arena;
    CheckDirective directive = *event->directive;
    directive.is_literal = false;
    Str skipped = str_between(event->searched.ptr, event->match.ptr);
    bool is_too_late = directive.kind != CHECK_SAME && breaks_skip(&skipped);
    const char *fault = directive.kind == CHECK_SAME ? "is not on the same line as the"
                        : is_too_late                ? "is not on the line after the"
                                                     : "is on the same line as";
    printer_at_directive(printer, &directive, SEVERITY_ERROR,
                         str_format(arena, "%s: %s previous match",
                                    check_directive_name(arena, &directive).ptr, fault));
    printer_note(printer, str_head(event->match, 0), STR("'next' match was here"));
    printer_note(printer, str_head(event->searched, 0), STR("previous match ended here"));
    if (is_too_late)
        printer_note(printer, str_head(skipped, 0),
                     STR("non-matching line after previous match is here"));
}

void transcript_print(Printer *printer, const CheckResult *result, const EventNotes *notes,
                      bool with_remarks)
{
    for (size_t i = 0; i < result->events.len; i++) {
        const CheckEvent *event = &result->events.items[i];
        if (with_remarks || (check_event_is_failure(event) && event->outcome != EVENT_WRONG_LINE))
            print_search(printer, event, &notes[i]);
        if (event->outcome == EVENT_WRONG_LINE)
            print_wrong_line(printer, event);
    }
}
