/* Levenshtein distances from one text to many, by Myers' bit-parallel method. */
#ifndef HARNESS_CHECK_DISTANCE_H
#define HARNESS_CHECK_DISTANCE_H
#include "base/str.h"

typedef struct {
    size_t length, words;
    uint64_t *places; /* For each byte, `words` words with a bit for each place that has it. */
    uint64_t *rises, *falls; /* Where a column of the table grows or shrinks from row to row. */
} Yardstick;

Yardstick yardstick_new(Arena *arena, Str text);
size_t yardstick_distance(Yardstick *yardstick, Str other);
#endif
