/* Goes between places in a text and line numbers, without reading the text again each time. */
#ifndef HARNESS_CHECK_LINES_H
#define HARNESS_CHECK_LINES_H
#include "base/str.h"

typedef struct {
    Arena *arena;
    Str text;
    VEC(size_t) ends_before; /* For each block as far as was needed, the LFs before it. */
} LineIndex;

static inline LineIndex lines_new(Arena *arena, Str text)
{
    return (LineIndex){arena, text};
}

/* Lines count from 1 and end in LF. `at` may be the text's end. */
size_t lines_number(LineIndex *index, const char *at);
/* The text from the line's start on; empty if there is no such line. */
Str lines_from(LineIndex *index, size_t number);

/* The bytes around `at` that lie between two of LF and CR, which is what FileCheck quotes and
 * counts columns in. */
Str lines_around(Str text, const char *at);
#endif
