#include "matcher/profgen/locations.h"

#include "matcher/dwarf/line_table.h"
#include "matcher/sample/format.h"
#include "matcher/stale/sites.h"

/* A discriminator is a row of numbers: its base, then the copies. Each takes 1 bit if it is 0, and
 * else 7, or 14 if a bit of those says so. */
enum { PART_IS_ZERO = 1, PART_IS_LONG = 0x40, SHORT_PART_BITS = 7, LONG_PART_BITS = 14 };

Locations locations_new(Arena *arena, const Binary *binary)
{
    return (Locations){arena, binary, binary_is_flow_sensitive(binary),
                       NEW_ARRAY(arena, Location, binary->code.instructions.len),
                       NEW_ARRAY(arena, bool, binary->functions.ranges.len)};
}

static Location location_in(const DwarfScope *scope, uint32_t line, uint32_t discriminator)
{
    return (Location){scope, {(line - scope->first_line) & SAMPLE_MAX_LINE, discriminator}};
}

Location location_of_call(const DwarfScope *scope)
{
    return scope->caller ? location_in(scope->caller, scope->call_line, scope->call_discriminator)
                         : (Location){0};
}

/* Code that was inlined from a function without a name counts for the call. */
static Location locate(const DwarfUnit *unit, const DwarfScope *scope, uint64_t address)
{
    const LineRow *row = dwarf_line_at(unit, address);
    Location location = location_in(scope, row ? row->line : 0, row ? row->discriminator : 0);
    for (; scope->caller; scope = scope->caller) {
        if (scope->name.len == 0)
            location = location_of_call(scope);
    }
    return location;
}

/* The instructions of `code` that belong to the subprogram, and not to one that was folded into the
 * same addresses or discarded. */
static InstructionRun own_instructions(const Binary *binary, const Subprogram *subprogram,
                                       AddressRange code)
{
    const FunctionRange *range = functions_range_at(&binary->functions, code.start);
    if (!range || !range->subprogram || range->subprogram->unit != subprogram->unit ||
        range->subprogram->entry != subprogram->entry)
        return (InstructionRun){0};
    return code_between(&binary->code, code.start, MIN_OF(code.end, range->end));
}

static void read_subprogram(Locations *locations, const Subprogram *subprogram)
{
    const Binary *binary = locations->binary;
    Location *all = locations->by_instruction;
    Arena scratch = {0};
    ScopeRanges scopes = subprogram_scopes(&scratch, subprogram);
    vec_each (part, &scopes) {
        InstructionRun run = own_instructions(binary, subprogram, part->range);
        for (InstructionId id = run.first; id < run.end; id++)
            all[id].scope = part->scope;
    }
    for (size_t i = 0; i < scopes.len && !scopes.items[i].scope->caller; i++) {
        InstructionRun run = own_instructions(binary, subprogram, scopes.items[i].range);
        for (InstructionId id = run.first; id < run.end; id++)
            all[id] = locate(subprogram->unit, all[id].scope, code_address(&binary->code, id));
    }
    arena_free(&scratch);
}

Location locations_read(Locations *locations, InstructionId id)
{
    const FunctionRange *range = binary_range_at(locations->binary, id);
    if (!range || !range->subprogram)
        return (Location){0};
    bool *is_read = &locations->range_is_read[range - locations->binary->functions.ranges.items];
    if (!*is_read)
        read_subprogram(locations, range->subprogram);
    *is_read = true;
    return locations->by_instruction[id];
}

SampleSite locations_profile_site(const Locations *locations, Location location)
{
    if (!locations->flow_sensitive)
        location.site.discriminator = discriminator_base(location.site.discriminator);
    return location.site;
}

static uint32_t copies_of(uint32_t discriminator)
{
    int base_bits = discriminator & PART_IS_LONG ? LONG_PART_BITS : SHORT_PART_BITS;
    uint32_t rest = discriminator >> (discriminator & PART_IS_ZERO ? 1 : base_bits);
    return rest & PART_IS_ZERO ? 1 : MAX_OF(discriminator_base(rest), 1);
}

void locations_count_line(const Locations *locations, Arena *arena, SampleRecord *record,
                          Location location, uint64_t count)
{
    uint64_t runs = 0;
    saturate_add_product(&runs, count,
                         locations->flow_sensitive ? 1 : copies_of(location.site.discriminator));
    SampleLine *line = sample_add_line(arena, record, locations_profile_site(locations, location));
    line->count = MAX_OF(line->count, runs);
}
