/* The fewest insertions, deletions and replacements between texts, by Myers' bit-parallel method.
 */
#ifndef BASE_EDIT_DISTANCE_H
#define BASE_EDIT_DISTANCE_H
#include "base/str.h"

/* Measures from one text to many others. */
typedef struct {
    size_t length, words;
    bool counts_swaps; /* Set it to make a swap of two neighbours one edit. */
    uint64_t *places;  /* For each byte, `words` words with a bit for each place that has it. */
    uint64_t *rises, *falls; /* Where a column of the table grows or shrinks from row to row. */
    uint64_t *swaps;         /* Where the last column's byte could complete a swap. */
} EditDistance;

EditDistance edit_distance_from(Arena *arena, Str text);
size_t edit_distance_to(EditDistance *from, Str other);

/* With swaps, and `limit + 1` for any more than `limit`. */
size_t edit_distance_within(Str a, Str b, size_t limit);
#endif
