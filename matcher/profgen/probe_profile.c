#include "matcher/profgen/probe_profile.h"

#include "matcher/profgen/probe_hits.h"

/* Also adds `count` to the total of the record and of all that enclose it. */
static SampleRecord *record_of(Arena *arena, SampleProfile *profile, const ProbeBody *body,
                               uint64_t count)
{
    SampleName name = sample_name(body->function->name);
    SampleRecord *record =
        probe_body_has_caller(body)
            ? sample_add_inlinee(arena, record_of(arena, profile, body->inliner, count),
                                 (SampleSite){.line = body->site}, name)
            : sample_add_function(arena, profile, name);
    record->checksum = body->function->checksum;
    saturate_add(&record->total, count);
    return record;
}

static void add_hit(Arena *arena, SampleProfile *profile, const Hit *hit)
{
    SampleRecord *record = record_of(arena, profile, hit->probe->body, hit->count);
    saturate_add(&sample_add_line(arena, record, probe_site(hit->probe))->count, hit->count);
    if (hit->probe->index == ENTRY_PROBE_INDEX)
        saturate_add(&record->head, hit->count);
}

static void add_branch(Arena *arena, SampleProfile *profile, const Binary *binary,
                       const IdEntry *branch)
{
    const Probe *call = probes_call_at(&binary->probes, pair_first(branch));
    Str callee = call ? binary_callee_name(binary, pair_second(branch)) : (Str){0};
    if (callee.len == 0)
        return;
    SampleLine *line = sample_add_line(arena, record_of(arena, profile, call->body, 0),
                                       (SampleSite){.line = call->index});
    saturate_add(&sample_add_target(arena, line, sample_name(callee))->count, branch->number);
}

SampleProfile probe_profile_build(Arena *arena, const Binary *binary, const CountTable *table,
                                  bool every_function)
{
    SampleProfile profile = {.traits = {.probe_based = true}};
    Hits hits = hits_new(arena, &binary->probes);
    InstructionRuns listed = binary_sampled_code(arena, binary, &table->ranges, every_function);
    vec_each (run, &listed)
        hits_add(&hits, probes_between(&binary->probes, run->first, run->end), 0);
    hits_add_ranges(&hits, &table->ranges);
    vec_each (hit, &hits)
        add_hit(arena, &profile, hit);
    vec_each (branch, &table->branches)
        add_branch(arena, &profile, binary, branch);
    return profile;
}
