/* Turns counts by contexts of source lines into a line-based profile with contexts. */
#ifndef MATCHER_PROFGEN_LINE_CONTEXT_PROFILE_H
#define MATCHER_PROFGEN_LINE_CONTEXT_PROFILE_H
#include "matcher/profgen/counts.h"
#include "matcher/profgen/locations.h"

/* Fails if a context is too deep for a profile. */
bool line_context_profile_build(Arena *arena, Locations *locations, const Counts *counts,
                                SampleProfile *profile, Diag *diag);
#endif
