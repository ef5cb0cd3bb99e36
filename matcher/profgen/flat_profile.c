#include "matcher/profgen/flat_profile.h"

#include "matcher/profgen/hits.h"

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

static void list_unsampled_probes(Hits *hits, const Binary *binary, const PairCounts *ranges,
                                  bool every_function)
{
    bool *sampled = NEW_ARRAY(hits->arena, bool, binary->functions.by_name.len);
    vec_each (range, ranges) {
        const BinaryFunction *function = binary_function_at(binary, pair_first(range));
        if (function)
            sampled[function->number] = true;
    }
    vec_each (range, &binary->functions.ranges) {
        if (every_function || sampled[range->function->number])
            hits_add(hits, binary_probes_in(binary, range), 0);
    }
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

SampleProfile flat_profile_build(Arena *arena, const Binary *binary, const CountTable *table,
                                 bool every_function)
{
    SampleProfile profile = {.traits = {.probe_based = true}};
    Hits hits = hits_new(arena, &binary->probes);
    list_unsampled_probes(&hits, binary, &table->ranges, every_function);
    hits_add_ranges(&hits, &table->ranges);
    vec_each (hit, &hits)
        add_hit(arena, &profile, hit);
    vec_each (branch, &table->branches)
        add_branch(arena, &profile, binary, branch);
    return profile;
}
