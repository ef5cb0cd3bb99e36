/* Where in the source each instruction comes from, by DWARF. A function's DWARF is read when one of
 * its instructions is first asked for. */
#ifndef MATCHER_PROFGEN_LOCATIONS_H
#define MATCHER_PROFGEN_LOCATIONS_H
#include "matcher/profgen/binary.h"

/* The site's line counts from the scope's first, and its discriminator is as DWARF has it. */
typedef struct {
    const DwarfScope *scope; /* NULL if DWARF does not describe the instruction. */
    SampleSite site;
} Location;

typedef struct {
    Arena *arena;
    const Binary *binary;
    bool flow_sensitive;
    Location *by_instruction;
    bool *range_is_read; /* For each of the binary's function ranges. */
} Locations;

Locations locations_new(Arena *arena, const Binary *binary);

/* The slow path of `locations_at`. */
Location locations_read(Locations *locations, InstructionId id);

static inline Location locations_at(Locations *locations, InstructionId id)
{
    Location known = locations->by_instruction[id];
    return known.scope ? known : locations_read(locations, id);
}

/* Where the scope was inlined. Its scope is NULL if it was not. */
Location location_of_call(const DwarfScope *scope);

static inline SampleName scope_name(const DwarfScope *scope)
{
    return sample_name(scope->name);
}

/* The site as the compiler looks it up: without the discriminator's other parts. */
SampleSite locations_profile_site(const Locations *locations, Location location);

/* Raises the location's line in `record` to what `count` runs of one instruction stand for. A line
 * ran as often as its hottest instruction, times the copies that unrolling made of it. */
void locations_count_line(const Locations *locations, Arena *arena, SampleRecord *record,
                          Location location, uint64_t count);
#endif
