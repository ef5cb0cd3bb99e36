#include "matcher/profgen/line_profile.h"

/* Also adds `weight` to the total of the record and of all that enclose it. */
static SampleRecord *record_of(Arena *arena, SampleProfile *profile, const Locations *locations,
                               const DwarfScope *scope, uint64_t weight)
{
    Location call = location_of_call(scope);
    SampleRecord *record =
        call.scope
            ? sample_add_inlinee(arena, record_of(arena, profile, locations, call.scope, weight),
                                 locations_profile_site(locations, call), scope_name(scope))
            : sample_add_function(arena, profile, scope_name(scope));
    saturate_add(&record->total, weight);
    return record;
}

/* As in LLVM, totals count bytes of code and not instructions. Returns where the scope ends. */
static InstructionId add_scope_run(Arena *arena, SampleProfile *profile, Locations *locations,
                                   InstructionRun run, uint64_t count)
{
    const DwarfScope *scope = locations_at(locations, run.first).scope;
    uint64_t weight = 0;
    InstructionId end = run.first;
    for (; end < run.end && locations_at(locations, end).scope == scope; end++)
        saturate_add_product(&weight, count,
                             locations->binary->code.instructions.items[end].length);
    if (!scope)
        return end;
    SampleRecord *record = record_of(arena, profile, locations, scope, weight);
    for (InstructionId id = run.first; id < end; id++)
        locations_count_line(locations, arena, record, locations_at(locations, id), count);
    return end;
}

static void add_run(Arena *arena, SampleProfile *profile, Locations *locations, InstructionRun run,
                    uint64_t count)
{
    while (run.first < run.end)
        run.first = add_scope_run(arena, profile, locations, run, count);
}

static void add_branch(Arena *arena, SampleProfile *profile, Locations *locations,
                       const IdEntry *branch)
{
    Str callee = binary_callee_name(locations->binary, pair_second(branch));
    if (callee.len == 0)
        return;
    saturate_add(&sample_add_function(arena, profile, sample_name(callee))->head, branch->number);
    Location call = locations_at(locations, pair_first(branch));
    if (!call.scope)
        return;
    SampleLine *line = sample_add_line(arena, record_of(arena, profile, locations, call.scope, 0),
                                       locations_profile_site(locations, call));
    saturate_add(&sample_add_target(arena, line, sample_name(callee))->count, branch->number);
}

SampleProfile line_profile_build(Arena *arena, Locations *locations, const CountTable *table,
                                 bool every_function)
{
    SampleProfile profile = {0};
    Arena scratch = {0};
    InstructionRuns listed =
        binary_sampled_code(&scratch, locations->binary, &table->ranges, every_function);
    vec_each (run, &listed)
        add_run(arena, &profile, locations, *run, 0);
    CountedRuns counted = pair_counts_disjoint(&scratch, &table->ranges);
    vec_each (each, &counted)
        add_run(arena, &profile, locations, each->run, each->count);
    vec_each (branch, &table->branches)
        add_branch(arena, &profile, locations, branch);
    arena_free(&scratch);
    return profile;
}

void line_profile_add_vtable(Arena *arena, SampleProfile *profile, Locations *locations,
                             InstructionId id, Str vtable)
{
    Location read = locations_at(locations, id);
    if (read.scope)
        sample_add_vtable(arena, record_of(arena, profile, locations, read.scope, 0),
                          locations_profile_site(locations, read), sample_name(vtable))
            ->count++;
}
