/* The virtual unwinder. A sample's stack is known only for the moment of its newest branch, so
 * this runs the program backwards through the branches to find the stack at each earlier one. */
#ifndef MATCHER_PROFGEN_UNWIND_H
#define MATCHER_PROFGEN_UNWIND_H
#include "matcher/profgen/counts.h"

/* What did not fit, counted once for each distinct sample. */
typedef struct {
    uint64_t branches;
    uint64_t paired_external,
        unpaired_external; /* Ranges with two or one ends outside the binary. */
    uint64_t external_mismatches, prologue_mismatches; /* Calls that the stack does not show. */
    bool truncated;                                    /* Some stack runs through external code. */
} UnwindStatistics;

/* Every sample must have a stack. A context begins after its innermost external frame. */
Counts unwind_samples(Arena *arena, const Code *code, const PerfSamples *samples,
                      ContextLimits limits, UnwindStatistics *statistics);

/* `contexts` is the number of those that have counts in the end. */
void unwind_warn(const UnwindStatistics *statistics, size_t contexts, Warnings warnings);
#endif
