/* Messages in FileCheck's layout: a place, a severity, the line, and a caret below it. */
#ifndef HARNESS_CHECK_PRINTER_H
#define HARNESS_CHECK_PRINTER_H
#include "harness/check/file.h"
#include "harness/check/lines.h"

typedef enum {
    INK_RESET,
    INK_BOLD,
    INK_BLACK,
    INK_RED,
    INK_GREEN,
    INK_BLUE,
    INK_MAGENTA,
    INK_CYAN,
    INK_ON_CYAN,
} Ink;

typedef enum { SEVERITY_ERROR, SEVERITY_NOTE, SEVERITY_REMARK } Severity;

typedef struct {
    bool color;
    /* Escapes the bytes that could drive a terminal. Other suites match on them as they are. */
    bool is_for_terminal;
} PrinterStyle;

typedef struct {
    Buf out;
    PrinterStyle style;
    const CheckFile *file;
    LineIndex file_lines, input_lines;
    Str input_name;
} Printer;

Printer printer_new(Arena *arena, PrinterStyle style, const CheckFile *file);
/* Must come before any message about the input, which is given rewritten. */
void printer_set_input(Printer *printer, Source input);

void printer_ink(Printer *printer, Ink ink);
/* For text that comes from the user. */
void printer_text(Printer *printer, Str text);

void printer_error(Printer *printer, const CheckError *error);
void printer_at_directive(Printer *printer, const CheckDirective *directive, Severity severity,
                          Str message);
/* The caret is at the range's start, and the rest of it is underlined. */
void printer_note(Printer *printer, Str input_range, Str message);
#endif
