/* Turns counts without contexts into one record for each function, with its inlinees nested. */
#ifndef MATCHER_PROFGEN_PROBE_PROFILE_H
#define MATCHER_PROFGEN_PROBE_PROFILE_H
#include "matcher/profgen/binary.h"
#include "matcher/profgen/counts.h"

/* Every probe of a sampled function gets a line, to tell a cold block from one that was optimised
 * away. With `every_function`, one that a branch left or entered counts as sampled too. */
SampleProfile probe_profile_build(Arena *arena, const Binary *binary, const CountTable *table,
                                  bool every_function);
#endif
