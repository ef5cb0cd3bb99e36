/* Prepares a profile that has just been counted for the compiler: makes its counts agree, drops
 * what is cold, nests its contexts, and drops functions that it cannot tell apart. */
#ifndef MATCHER_PROFGEN_FINISH_H
#define MATCHER_PROFGEN_FINISH_H
#include "matcher/sample/summary.h"

/* A count that is either given outright, or is the least among those that make up a share. */
typedef struct {
    uint32_t cutoff; /* At most SAMPLE_CUTOFF_COLD. */
    uint64_t count;
    bool count_given;
} Threshold;

typedef struct {
    /* A context is cold if it is not hot, and a function of a profile without contexts if it is
     * below the cold threshold. */
    Threshold hot, cold;
    bool trim_cold, merge_cold;
    uint32_t cold_frames; /* How many frames merging keeps; at least 1. */
    bool nest, merged_bases, mark_preinlined;
} FinishOptions;

/* Raises each line of a top-level record to the sum of its call targets. */
void finish_counts(SampleProfile *profile, bool recompute_totals);

/* The profile must be settled. */
void finish_profile(Arena *arena, SampleProfile *profile, const FinishOptions *options);
#endif
