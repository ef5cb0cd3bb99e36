/* Turns counts without contexts into a line-based profile: one record for each function, with its
 * inlinees nested. */
#ifndef MATCHER_PROFGEN_LINE_PROFILE_H
#define MATCHER_PROFGEN_LINE_PROFILE_H
#include "matcher/profgen/counts.h"
#include "matcher/profgen/locations.h"

/* Every line of a sampled function is listed, to tell a cold one from one that was optimised away.
 * With `every_function`, so are those of all other functions. */
SampleProfile line_profile_build(Arena *arena, Locations *locations, const CountTable *table,
                                 bool every_function);

/* Counts one read of a vtable by an instruction. */
void line_profile_add_vtable(Arena *arena, SampleProfile *profile, Locations *locations,
                             InstructionId id, Str vtable);
#endif
