/* A longest common subsequence of two lists, by Myers' greedy forward search. Which of several
 * equally long ones comes out is part of the contract, since LLVM's matchers depend on it:
 * diagonal k = first - second is entered from k + 1, skipping an item of the second list, only if
 * that neighbour has come strictly further along the first list than k - 1 has. */
#ifndef BASE_ALIGN_H
#define BASE_ALIGN_H
#include "base/vec.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    size_t first, second; /* Indices. */
} AlignPair;
typedef VEC(AlignPair) AlignPairs;

/* Each pair of items is first asked about in the order of the search. On long lists it may be
 * asked about again, and must then get the same answer. May itself call `align_lists`. */
typedef bool AlignEqual(void *context, size_t first, size_t second);

/* Gives the pairs, ascending. For D unpaired items among N, that takes about D times the lesser of
 * D and the shorter list's length in steps, and O(N log D) memory. Returns false, with no pairs, if
 * it would take more than `most_steps`. */
bool align_lists(Arena *arena, size_t first_count, size_t second_count, AlignEqual *equal,
                 void *context, size_t most_steps, AlignPairs *pairs);

typedef VEC(uint64_t) AlignKeys;

/* The same pairs for items that are equal if their keys are. However much the lists differ, a step
 * covers 64 pairs of items. */
AlignPairs align_keys(Arena *arena, AlignKeys first, AlignKeys second);
#endif
