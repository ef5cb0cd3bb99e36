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
    InstructionRun run;
    uint64_t count;
} CountedRun;

typedef VEC(CountedRun) CountedRuns;
/* The code that the ranges cover, in parts that do not overlap, each with the sum of its ranges. */
CountedRuns pair_counts_disjoint(Arena *arena, const PairCounts *ranges);

typedef struct {
    Context context;
    PairCounts ranges, branches;
    bool was_inlined; /* Only known for contexts of the source. */
} CountTable;

typedef enum {
    CONTEXTS_NONE,      /* There is one table, whose context is empty. */
    CONTEXTS_OF_CALLS,  /* A context is the call instructions under way. */
    CONTEXTS_OF_SOURCE, /* It is numbers of frames, of which the last is the function itself. */
} ContextKind;

typedef struct {
    ContextKind contexts;
    StrMap tables;           /* CountTable by its context. */
    VEC(SampleFrame) frames; /* By number. */
    StrMap frame_numbers;
} Counts;

/* Finds the table, or adds an empty one with a copy of the context. Tables never move. */
CountTable *counts_table(Arena *arena, Counts *counts, const Context *context);

/* A new frame gets a copy of its name. */
uint32_t counts_frame_number(Arena *arena, Counts *counts, SampleFrame frame);

/* Every range between two successive branches of a sample, possible or not. */
PairCounts counts_sampled_ranges(Arena *arena, const PerfSamples *samples);

/* Counts samples without regard to their stacks. `ranges` is from `counts_sampled_ranges`. */
Counts counts_without_contexts(Arena *arena, const Code *code, const PerfSamples *samples,
                               const PairCounts *ranges);
#endif
