/* Writes the text of a test anew from what its tools printed. Touches no files. */
#ifndef HARNESS_GENERATE_COMPOSE_H
#define HARNESS_GENERATE_COMPOSE_H
#include "harness/exec/attempt.h"

typedef struct {
    Str text;
    StrList gaps; /* Sentences on what is left without checks. */
    Str refusal;
    size_t refused_line; /* Of a RUN line, or 0. */
} Composition;

/* The attempt has collected the input of each call of FileCheck, and kept its notes. */
bool compose_test(Arena *arena, const Attempt *attempt, Composition *composition);
#endif
