/* LLVM's figures for how stale a profile is. They keep its quirks: a sample may count twice, and
 * contexts and the calls of renamed functions not at all. The audit has the true ones. */
#ifndef MATCHER_LOADER_STALENESS_H
#define MATCHER_LOADER_STALENESS_H
#include "matcher/stale/match.h"

typedef struct {
    uint64_t count, samples;
} CountAndSamples;

typedef struct {
    bool has_checksums, has_renames; /* Whether `stale` and `renamed` are to be shown. */
    CountAndSamples functions, stale, renamed;
    uint64_t calls;
    CountAndSamples mismatched_calls, recovered_calls;
} Staleness;

Staleness staleness_count(Arena *arena, SampleMatch *match);

void staleness_print(const Staleness *staleness, Buf *out);

/* Adds the lines that put the figures into the module's !llvm.stats. */
void staleness_print_metadata(const Staleness *staleness, const IrModule *module, Buf *out);

/* When a probe-based profile is refused as too stale. */
typedef struct {
    uint32_t hot_cutoff, min_functions, percent;
} StalenessLimits;

/* Whether so many hot functions have another checksum that the profile is to be refused. */
bool staleness_exceeds(Arena *arena, const FunctionTable *table, StalenessLimits limits);
#endif
