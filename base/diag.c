#include "base/diag.h"

#include "base/file.h"
#include "base/text.h"

#include <unistd.h>

/* How much of a long line is shown on either side of the location. */
enum { EXCERPT_REACH = 100 };

SourcePlace source_locate(const Source *source, const char *at)
{
    Str before = str_between(source->text.ptr, at);
    size_t last_break = str_find_last_byte(before, '\n');
    size_t line_start = last_break == STR_NOT_FOUND ? 0 : last_break + 1;
    Str rest = str_skip(source->text, line_start);
    return (SourcePlace){str_count_byte(before, '\n') + 1, before.len - line_start + 1,
                         str_take_line(&rest)};
}

Str source_line(const Source *source, size_t line)
{
    Str rest = source->text;
    for (size_t passed = 1; passed < line && rest.len > 0; passed++)
        str_take_line(&rest);
    return str_take_line(&rest);
}

/* Adds one `filler` for each column that the text takes on a terminal. */
static void add_underlay(Buf *out, Str text, char filler)
{
    Str shown = text_visible(out->arena, text);
    for (size_t i = 0; i < shown.len; i++) {
        if (shown.ptr[i] == '\t' && filler == ' ')
            buf_add_byte(out, '\t');
        else if ((shown.ptr[i] & 0xC0) != 0x80)
            buf_add_byte(out, filler);
    }
}

void source_add_excerpt(Buf *out, SourcePlace place, size_t marked)
{
    size_t offset = place.column - 1;
    Str before = str_tail(str_head(place.line_text, offset), EXCERPT_REACH);
    Str after = str_head(str_skip(place.line_text, offset), EXCERPT_REACH);
    text_add_visible(out, before);
    text_add_visible(out, after);
    buf_add_byte(out, '\n');
    add_underlay(out, before, ' ');
    buf_add_byte(out, '^');
    size_t caret_end = out->len;
    add_underlay(out, str_head(after, marked), '~');
    if (out->len > caret_end)
        out->len--;
    buf_add_byte(out, '\n');
}

static bool lies_in(const Source *source, Str at)
{
    return at.ptr && source->text.ptr &&
           (uintptr_t)at.ptr - (uintptr_t)source->text.ptr <= source->text.len;
}

__attribute__((format(printf, 5, 0))) static void report(Diag *diag, const Source *source, Str at,
                                                         const char *severity, const char *format,
                                                         va_list arguments)
{
    Buf *out = &diag->text, message = buf_new(out->arena);
    SourcePlace place = {0};
    if (source) {
        text_add_visible(out, source->name);
        if (lies_in(source, at)) {
            place = source_locate(source, at.ptr);
            buf_printf(out, ":%zu:%zu", place.line, place.column);
        }
        buf_add(out, STR(": "));
    }
    buf_printf(out, "%s: ", severity);
    buf_vprintf(&message, format, arguments);
    text_add_visible(out, buf_str(&message));
    if (diag->errors == 0) {
        diag->first_error.at = place.line > 0 ? at : (Str){0};
        diag->first_error.message = buf_str(&message);
    }
    buf_add_byte(out, '\n');
    if (place.line_text.len > 0)
        source_add_excerpt(out, place, at.len);
}

bool diag_error(Diag *diag, const Source *source, Str at, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report(diag, source, at, "error", format, arguments);
    va_end(arguments);
    diag->errors++;
    return false;
}

void diag_warning(Diag *diag, const Source *source, Str at, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report(diag, source, at, "warning", format, arguments);
    va_end(arguments);
}

void diag_note(Diag *diag, const Source *source, Str at, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report(diag, source, at, "note", format, arguments);
    va_end(arguments);
}

bool diag_check_output(Diag *diag, Str output, Str input)
{
    return !file_output_replaces(output, input) ||
           diag_fail(diag, "the output '%.*s' would replace the input '%.*s'", STR_ARG(output),
                     STR_ARG(input));
}

void diag_flush(Diag *diag)
{
    file_write_all(STDERR_FILENO, buf_str(&diag->text));
    diag->text.len = 0;
}
