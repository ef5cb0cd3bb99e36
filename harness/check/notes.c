#include "harness/check/notes.h"

#include "harness/check/closest.h"

static bool is_plain(char byte)
{
    return byte >= ' ' && byte <= '~' && byte != '"';
}

static void add_quoted(Buf *out, Str text, bool escapes)
{
    buf_add_byte(out, '"');
    for (size_t i = 0; i < text.len; i++) {
        char byte = text.ptr[i];
        if (!escapes || (is_plain(byte) && byte != '\\'))
            buf_add_byte(out, byte);
        else if (char_is_in(byte, "\\\"\t\n"))
            buf_printf(out, "\\%c", byte == '\t' ? 't' : byte == '\n' ? 'n' : byte);
        else
            buf_printf(out, "\\%03o", (uint8_t)byte);
    }
    buf_add_byte(out, '"');
}

static Str describe_use(Arena *arena, const CheckValue *use)
{
    Str rest = use->value;
    bool escapes = str_take_while(&rest, is_plain).len < use->value.len;
    Buf text = buf_new(arena);
    buf_add_c(&text, "with ");
    add_quoted(&text, use->name, true);
    buf_add_c(&text, " equal to ");
    add_quoted(&text, use->value, escapes);
    buf_add_c(&text, escapes ? " (escaped value)" : "");
    return buf_str(&text);
}

/* Only empty captures start together. FileCheck has strings first there, by name. */
static int compare_captures(const void *first, const void *second)
{
    const CheckValue *a = first, *b = second;
    if (a->value.ptr != b->value.ptr)
        return ORDER_OF(a->value.ptr, b->value.ptr);
    return a->is_number != b->is_number ? ORDER_OF(a->is_number, b->is_number)
                                        : str_compare(a->name, b->name);
}

static EventNotes notes_of(Arena *arena, const CheckFile *file, const CheckEvent *event)
{
    EventNotes notes = {0};
    Str start = {event->match.ptr ? event->match.ptr : event->searched.ptr, 0};
    vec_each (use, &event->uses)
        vec_push(arena, &notes.values, (Note){start, describe_use(arena, use)});
    CheckValues captures = {0};
    vec_each (capture, &event->captures)
        vec_push(arena, &captures, *capture);
    vec_sort(&captures, compare_captures);
    vec_each (capture, &captures)
        vec_push(arena, &notes.values,
                 (Note){capture->value,
                        str_format(arena, "captured var \"%.*s\"", STR_ARG(capture->name))});
    if (!event->match.ptr && event->directive->kind != CHECK_NOT)
        notes.intended = check_intended_match(arena, file, event);
    return notes;
}

const EventNotes *notes_of_events(Arena *arena, const CheckResult *result)
{
    EventNotes *notes = NEW_ARRAY(arena, EventNotes, result->events.len);
    for (size_t i = 0; i < result->events.len; i++)
        notes[i] = notes_of(arena, result->file, &result->events.items[i]);
    return notes;
}
