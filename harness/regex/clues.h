/* A few texts of which every match of an expression holds at least one. */
#ifndef HARNESS_REGEX_CLUES_H
#define HARNESS_REGEX_CLUES_H
#include "harness/regex/haystack.h"
#include "harness/regex/tree.h"

enum { MOST_CLUES = 6 };

typedef struct {
    Literal items[MOST_CLUES];
    size_t count; /* 0 if the expression has none. */
} Clues;

Clues clues_of(const RegexTree *tree);

/* The first occurrence of any, as `haystack_find` gives it. */
const char *clues_find(Clues *clues, Haystack *haystack, Str region);
#endif
