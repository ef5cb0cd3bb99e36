/* How often each probe was passed, by the ranges of one table at a time. */
#ifndef MATCHER_PROFGEN_PROBE_HITS_H
#define MATCHER_PROFGEN_PROBE_HITS_H
#include "matcher/profgen/counts.h"
#include "matcher/profgen/probes.h"

typedef struct {
    const Probe *probe;
    uint64_t count;
} Hit;

typedef struct {
    Hit *items; /* Each probe once. */
    size_t len, cap;
    Arena *arena;
    const Probes *probes;
    uint32_t *positions; /* For each probe, one more than its index in `items`; else 0. */
} Hits;

Hits hits_new(Arena *arena, const Probes *probes);
void hits_clear(Hits *hits);

/* A count of 0 still lists the probes. */
void hits_add(Hits *hits, ProbeRun run, uint64_t count);
void hits_add_ranges(Hits *hits, const PairCounts *ranges);

static inline SampleSite probe_site(const Probe *probe)
{
    return (SampleSite){probe->index, probe->discriminator};
}
#endif
