#include "matcher/profgen/probe_hits.h"

Hits hits_new(Arena *arena, const Probes *probes)
{
    return (Hits){
        .arena = arena, .probes = probes, .positions = NEW_ARRAY(arena, uint32_t, probes->all.len)};
}

static uint32_t *position_of(const Hits *hits, const Probe *probe)
{
    return &hits->positions[probe - hits->probes->all.items];
}

void hits_clear(Hits *hits)
{
    vec_each (hit, hits)
        *position_of(hits, hit->probe) = 0;
    hits->len = 0;
}

void hits_add(Hits *hits, ProbeRun run, uint64_t count)
{
    for (size_t i = 0; i < run.len; i++) {
        uint32_t *position = position_of(hits, run.items[i]);
        if (*position == 0) {
            vec_push(hits->arena, hits, (Hit){.probe = run.items[i]});
            *position = (uint32_t)hits->len;
        }
        saturate_add(&hits->items[*position - 1].count, count);
    }
}

void hits_add_ranges(Hits *hits, const PairCounts *ranges)
{
    vec_each (range, ranges)
        hits_add(hits, probes_between(hits->probes, pair_first(range), pair_second(range) + 1),
                 range->number);
}
