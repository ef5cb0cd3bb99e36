/* Compares two lists of lines and prints the differences. Touches no files and keeps no state. */
#ifndef HARNESS_TEXT_LINE_DIFF_H
#define HARNESS_TEXT_LINE_DIFF_H
#include "base/buf.h"

/* Lines [start, end) of the old list, side 0, become those of the new one, side 1. */
typedef struct {
    size_t start[2], end[2];
} LineChange;

typedef struct {
    StrList lines[2];
    VEC(LineChange) changes;    /* In order; none if and only if the lists are equal. */
    bool keeps_missing_newline; /* Print such a line as it is, as difflib does, and not a note. */
} LineDiff;

/* Each line keeps its LF, so a missing last one is a difference. */
StrList line_diff_split(Arena *arena, Str text);

/* Pairs the lines as Python's difflib does: the longest run first, then what is on each side of
 * it. Once that has taken too long, each stretch that is left becomes one change. */
LineDiff line_diff(Arena *arena, StrList old_lines, StrList new_lines);

/* These add the hunks, without the two lines that name the files. */
void line_diff_add_unified(Buf *out, const LineDiff *diff, size_t context);
void line_diff_add_context(Buf *out, const LineDiff *diff, size_t context);
#endif
