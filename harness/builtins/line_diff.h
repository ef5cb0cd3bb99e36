/* Compares two lists of lines and prints the differences. Touches no files and keeps no state. */
#ifndef HARNESS_BUILTINS_LINE_DIFF_H
#define HARNESS_BUILTINS_LINE_DIFF_H
#include "base/buf.h"

/* Lines [start, end) of the old list, side 0, become those of the new one, side 1. */
typedef struct {
    size_t start[2], end[2];
} LineChange;

typedef struct {
    StrList lines[2];
    VEC(LineChange) changes; /* In order; none if and only if the lists are equal. */
} LineDiff;

/* Each line keeps its LF, so a missing last one is a difference. */
StrList line_diff_split(Arena *arena, Str text);

/* The changes are the fewest possible, unless finding those would take too long. */
LineDiff line_diff(Arena *arena, StrList old_lines, StrList new_lines);

/* These add the hunks, without the two lines that name the files. Every line added ends in LF. */
void line_diff_add_unified(Buf *out, const LineDiff *diff, size_t context);
void line_diff_add_context(Buf *out, const LineDiff *diff, size_t context);
#endif
