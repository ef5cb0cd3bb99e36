/* The virtual unwinder. A sample's stack is known only for the moment of its newest branch, so
 * this runs the program backwards through the branches to find the stack at each earlier one. */
#ifndef MATCHER_PROFGEN_UNWIND_H
#define MATCHER_PROFGEN_UNWIND_H
#include "matcher/profgen/counts.h"

/* Every sample must have a stack. A context begins after its innermost external frame. */
Counts unwind_samples(Arena *arena, const Code *code, const PerfSamples *samples,
                      ContextLimits limits, Warnings warnings);
#endif
