/* Regroups counts by stacks of call instructions into counts by contexts of source lines, in which
 * an inlined call is a frame like any other. */
#ifndef MATCHER_PROFGEN_SOURCE_COUNTS_H
#define MATCHER_PROFGEN_SOURCE_COUNTS_H
#include "matcher/profgen/counts.h"
#include "matcher/profgen/locations.h"

/* The limits apply to the callers. What ran under or in code that DWARF does not describe goes to
 * the empty context. */
Counts source_counts_from_stacks(Arena *arena, Locations *locations, const Counts *by_stack,
                                 ContextLimits limits);
#endif
