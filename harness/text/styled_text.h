/* Text for a terminal, written once and kept both with and without colours. Users' bytes are made
 * visible on the way in, and long lines are cut. */
#ifndef HARNESS_TEXT_STYLED_TEXT_H
#define HARNESS_TEXT_STYLED_TEXT_H
#include "base/buf.h"
#include "harness/text/line_diff.h"

enum { STYLED_MAX_LINE_BYTES = 200 };

typedef enum { INK_PLAIN, INK_BOLD, INK_FAINT, INK_EXPECTED, INK_ACTUAL, INK_TROUBLE } Ink;

typedef struct {
    Arena *arena;
    Buf plain, coloured;
    Str folder; /* The process's, for shortening paths. */
} StyledText;

StyledText styled_new(Arena *arena);

void styled_add(StyledText *styled, Ink ink, Str text);
void styled_printf(StyledText *styled, Ink ink, const char *format, ...) PRINTF_LIKE(3);
/* The text's start, with "..." if it is longer than a line may be. */
Str styled_clip(Arena *arena, Str text);

/* An absolute path, from the process's folder if that is shorter. */
Str styled_path(const StyledText *styled, Str path);
/* Begins a line with "file:line:column: ", which editors jump to, or with "file: " for line 0. */
void styled_add_place(StyledText *styled, Str path, size_t line, size_t column);

/* A whole line: the label in the margin, then the text. */
void styled_add_row(StyledText *styled, Str label, Str text);
/* The same, with the marked slices of the text in `ink` and carets below them. The marks go from
 * left to right, and a long text is cut around the first. */
void styled_add_marked_row(StyledText *styled, Str label, Str text, StrList marks, Ink ink);

typedef struct {
    const char *sign; /* Goes before the text. */
    Str text;
    StrList marks;
    Ink ink;
    bool has_carets;
} SignedRow;

/* A marked row of a diff. */
void styled_add_signed_row(StyledText *styled, Str label, SignedRow row);
/* The part of the text that a marked row shows. */
Str styled_excerpt(Str text, StrList marks);
/* Rows for the last `count` lines of a command's output. */
void styled_add_tail(StyledText *styled, Str label, Str output, size_t count);

/* The hunks of a unified diff, of which no more than `max_lines` lines are shown. */
void styled_add_diff(StyledText *styled, const LineDiff *diff, size_t context, size_t max_lines);
#endif
