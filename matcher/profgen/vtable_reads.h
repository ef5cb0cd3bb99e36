/* Learns the types at virtual calls from samples of memory loads, as `perf report -D` prints them.
 * A load from a vtable counts for that vtable at the load's source line. */
#ifndef MATCHER_PROFGEN_VTABLE_READS_H
#define MATCHER_PROFGEN_VTABLE_READS_H
#include "matcher/profgen/line_reader.h"
#include "matcher/profgen/locations.h"
#include "matcher/profgen/mapping.h"

/* The profile must be line-based, and without contexts. */
bool vtable_reads_add(Arena *arena, LineReader *lines, Locations *locations, MappingOptions options,
                      SampleProfile *profile, Diag *diag);
#endif
