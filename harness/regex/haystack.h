/* A text that is searched many times. The parts of it that get scanned again and again, as by a
 * long run of CHECK-DAG or CHECK-NOT, are indexed, at a quarter of their size in memory. */
#ifndef HARNESS_REGEX_HAYSTACK_H
#define HARNESS_REGEX_HAYSTACK_H
#include "base/cancel.h"
#include "harness/regex/literal.h"

typedef struct HaystackPage HaystackPage;

typedef struct {
    Arena *arena;
    Str text;
    const Cancel *cancel; /* May be NULL. Heeded by every search that is given the haystack. */
    HaystackPage *pages;
} Haystack;

Haystack haystack_new(Arena *arena, Str text, const Cancel *cancel);

/* The first occurrence in `region`, a slice of the text. NULL if there is none, or if the search
 * was cancelled. */
const char *haystack_find(Haystack *haystack, Literal *literal, Str region);
#endif
