#include "harness/check/printer.h"

#include "base/text.h"
#include "harness/check/blanks.h"

enum { TAB_STOP = 8 };

typedef struct {
    Str name;
    size_t line_number;
    Str line;
    size_t start, end; /* Of what is marked, in the line. */
} Place;

Printer printer_new(Arena *arena, PrinterStyle style, const CheckFile *file)
{
    return (Printer){buf_new(arena), style, file, lines_new(arena, file->source.text)};
}

void printer_set_input(Printer *printer, Source input)
{
    printer->input_name = input.name;
    printer->input_lines = lines_new(printer->out.arena, input.text);
}

void printer_ink(Printer *printer, Ink ink)
{
    static const char *const codes[] = {
        [INK_RESET] = "\33[0m",        [INK_BOLD] = "\33[1m",       [INK_BLACK] = "\33[0;1;30m",
        [INK_RED] = "\33[0;1;31m",     [INK_GREEN] = "\33[0;1;32m", [INK_BLUE] = "\33[0;1;34m",
        [INK_MAGENTA] = "\33[0;1;35m", [INK_CYAN] = "\33[0;1;36m",  [INK_ON_CYAN] = "\33[0;1;46m"};
    if (printer->style.color)
        buf_add_c(&printer->out, codes[ink]);
}

void printer_text(Printer *printer, Str text)
{
    if (printer->style.is_for_terminal)
        text_add_visible(&printer->out, text);
    else
        buf_add(&printer->out, text);
}

static void print_heading(Printer *printer, const Place *place, Severity severity, Str message)
{
    static const struct {
        const char *label;
        Ink ink;
    } severities[] = {[SEVERITY_ERROR] = {"error: ", INK_RED},
                      [SEVERITY_NOTE] = {"note: ", INK_BLACK},
                      [SEVERITY_REMARK] = {"remark: ", INK_BLUE}};
    printer_ink(printer, INK_BOLD);
    printer_text(printer, place->name);
    buf_printf(&printer->out, ":%zu:%zu: ", place->line_number, place->start + 1);
    printer_ink(printer, INK_RESET);
    printer_ink(printer, severities[severity].ink);
    buf_add_c(&printer->out, severities[severity].label);
    printer_ink(printer, INK_RESET);
    printer_ink(printer, INK_BOLD);
    printer_text(printer, message);
    buf_add_byte(&printer->out, '\n');
    printer_ink(printer, INK_RESET);
}

static void print_line(Printer *printer, Str line)
{
    for (size_t column = 0; line.len > 0;) {
        Str plain = str_head(line, str_find_byte(line, '\t'));
        size_t padding = plain.len < line.len ? TAB_STOP - (column + plain.len) % TAB_STOP : 0;
        printer_text(printer, plain);
        buf_add_repeated(&printer->out, ' ', padding);
        column += plain.len + padding;
        line = str_skip(line, plain.len + 1);
    }
    buf_add_byte(&printer->out, '\n');
}

static void print_marks(Printer *printer, const Place *place)
{
    printer_ink(printer, INK_GREEN);
    for (size_t i = 0, column = 0; i <= place->start || i < place->end; i++) {
        bool is_tab = i < place->line.len && place->line.ptr[i] == '\t';
        size_t width = is_tab ? TAB_STOP - column % TAB_STOP : 1;
        buf_add_repeated(&printer->out,
                         (char)(i < place->start    ? ' '
                                : i == place->start ? '^'
                                                    : '~'),
                         width);
        column += width;
    }
    buf_add_byte(&printer->out, '\n');
    printer_ink(printer, INK_RESET);
}

static bool is_ascii(char byte)
{
    return (uint8_t)byte < 0x80;
}

/* Below other text than ASCII a caret would not line up. */
static void print_message(Printer *printer, const Place *place, Severity severity, Str message)
{
    print_heading(printer, place, severity, message);
    print_line(printer, place->line);
    Str rest = place->line;
    if (str_take_while(&rest, is_ascii).len == place->line.len)
        print_marks(printer, place);
}

static Place place_of(Str name, LineIndex *lines, Str range)
{
    Str line = lines_around(lines->text, range.ptr);
    size_t start = (size_t)(range.ptr - line.ptr);
    return (Place){name, lines_number(lines, range.ptr), line, start,
                   MIN_OF(start + range.len, line.len)};
}

/* FileCheck quotes the check file with its blanks rewritten. */
static Place place_in_source(Printer *printer, const Source *source, const char *at)
{
    Arena *arena = printer->out.arena;
    if (source != &printer->file->source) {
        LineIndex lines = lines_new(arena, source->text);
        return place_of(source->name, &lines, (Str){at, 0});
    }
    Place place = place_of(source->name, &printer->file_lines, (Str){at, 0});
    bool strict = printer->file->options.strict_whitespace;
    place.start = place.end = blanks_rewrite(arena, str_head(place.line, place.start), strict).len;
    place.line = blanks_rewrite(arena, place.line, strict);
    return place;
}

void printer_error(Printer *printer, const CheckError *error)
{
    if (error->source) {
        Place place = place_in_source(printer, error->source, error->at.ptr);
        print_message(printer, &place, SEVERITY_ERROR, error->message);
        buf_add_c(&printer->out, error->is_set_apart ? "\n" : "");
        return;
    }
    buf_add_c(&printer->out, error->is_bare ? "" : "error: ");
    printer_text(printer, error->message);
    buf_add_byte(&printer->out, '\n');
}

void printer_at_directive(Printer *printer, const CheckDirective *directive, Severity severity,
                          Str message)
{
    Place place = place_in_source(printer, directive->prefix->source, directive->written.ptr);
    print_message(printer, &place, severity, message);
}

void printer_note(Printer *printer, Str input_range, Str message)
{
    Place place = place_of(printer->input_name, &printer->input_lines, input_range);
    print_message(printer, &place, SEVERITY_NOTE, message);
}
