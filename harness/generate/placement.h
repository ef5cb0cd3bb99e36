/* Puts new checks into the text of a test, in place of the old. */
#ifndef HARNESS_GENERATE_PLACEMENT_H
#define HARNESS_GENERATE_PLACEMENT_H
#include "harness/generate/old_checks.h"
#include "harness/generate/sharing.h"

typedef struct {
    const Source *test;
    const GenerateSettings *settings;
    StrList prefixes; /* All whose checks are written. */
    CheckHeads old;   /* Their directives so far. */
    SharedSections sections;
} PlacementJob;

/* The test with its mark, and each function's checks where they were or else beside its source. */
Str placement_apply(Arena *arena, const PlacementJob *job);
#endif
