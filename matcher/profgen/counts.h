/* How often ranges of instructions ran and branches were taken, for each stack of calls. */
#ifndef MATCHER_PROFGEN_COUNTS_H
#define MATCHER_PROFGEN_COUNTS_H
#include "matcher/profgen/context.h"
#include "matcher/profgen/samples.h"
#include "matcher/sample/profile.h"

/* Counts by a pair of instructions: a range's first and last, or a branch's source and target. */
typedef IdMap PairCounts;

static inline InstructionId pair_first(const IdEntry *pair)
{
    return (InstructionId)(pair->key >> 32);
}
static inline InstructionId pair_second(const IdEntry *pair)
{
    return (InstructionId)pair->key;
}

static inline void pair_counts_add(Arena *arena, PairCounts *counts, InstructionId first,
                                   InstructionId second, uint64_t count)
{
    IdEntry *pair = idmap_insert(arena, counts, (uint64_t)first << 32 | second, NULL);
    saturate_add(&pair->number, count);
}

typedef VEC(IdEntry) SortedPairs;
/* A copy, by the first instruction and then the second. */
SortedPairs pair_counts_sorted(Arena *arena, const PairCounts *counts);

typedef struct {
    Context calls; /* Instructions. */
    PairCounts ranges, branches;
} CountTable;

/* Without contexts there is one table, which has no calls. */
typedef struct {
    bool has_contexts;
    StrMap tables; /* CountTable by its calls. */
} Counts;

/* Finds the table, or adds an empty one with a copy of the calls. Tables never move. */
CountTable *counts_table(Arena *arena, Counts *counts, const Context *calls);

/* Every range between two successive branches of a sample, possible or not. */
PairCounts counts_sampled_ranges(Arena *arena, const PerfSamples *samples);

/* Counts samples without regard to their stacks. `ranges` is from `counts_sampled_ranges`. */
Counts counts_without_contexts(Arena *arena, const Code *code, const PerfSamples *samples,
                               const PairCounts *ranges);
#endif
