#include "matcher/profgen/counts.h"

static int order_pairs(const void *a, const void *b)
{
    return ORDER_OF(((const IdEntry *)a)->key, ((const IdEntry *)b)->key);
}

SortedPairs pair_counts_sorted(Arena *arena, const PairCounts *counts)
{
    SortedPairs pairs = {0};
    vec_reserve(arena, &pairs, counts->len);
    vec_each (pair, counts)
        vec_push(arena, &pairs, *pair);
    vec_sort(&pairs, order_pairs);
    return pairs;
}

/* A range begins or ends just before this instruction. */
typedef struct {
    InstructionId at;
    bool begins;
    uint64_t count;
} Boundary;

static int order_boundaries(const void *a, const void *b)
{
    return ORDER_OF(((const Boundary *)a)->at, ((const Boundary *)b)->at);
}

CountedRuns pair_counts_disjoint(Arena *arena, const PairCounts *ranges)
{
    VEC(Boundary) boundaries = {0};
    vec_each (range, ranges) {
        vec_push(arena, &boundaries, (Boundary){pair_first(range), true, range->number});
        vec_push(arena, &boundaries, (Boundary){pair_second(range) + 1, false, range->number});
    }
    vec_sort(&boundaries, order_boundaries);
    CountedRuns runs = {0};
    __uint128_t sum = 0;
    size_t open = 0;
    for (size_t i = 0; i + 1 < boundaries.len; i++) {
        const Boundary *here = &boundaries.items[i];
        sum = here->begins ? sum + here->count : sum - here->count;
        open = here->begins ? open + 1 : open - 1;
        if (open > 0 && here->at != here[1].at)
            vec_push(arena, &runs,
                     (CountedRun){{here->at, here[1].at}, (uint64_t)MIN_OF(sum, UINT64_MAX)});
    }
    return runs;
}

CountTable *counts_table(Arena *arena, Counts *counts, const Context *context)
{
    StrEntry *entry = strmap_insert(arena, &counts->tables, context_key(context), NULL);
    if (!entry->value) {
        entry->key = str_copy(arena, entry->key);
        CountTable *table = entry->value = NEW(arena, CountTable);
        table->context = (Context){(uint32_t *)entry->key.ptr, context->len, context->len};
    }
    return entry->value;
}

/* The map goes from each name to a map from its sites to their numbers. */
uint32_t counts_frame_number(Arena *arena, Counts *counts, SampleFrame frame)
{
    StrEntry *name = strmap_insert(arena, &counts->frame_numbers, frame.name.text, NULL);
    if (!name->value) {
        name->key = str_copy(arena, name->key);
        name->value = NEW(arena, IdMap);
    }
    bool added;
    IdEntry *site = idmap_insert(arena, name->value, sample_site_key(frame.site), &added);
    if (added) {
        site->number = counts->frames.len;
        vec_push(arena, &counts->frames, (SampleFrame){sample_name(name->key), frame.site});
    }
    return (uint32_t)site->number;
}

PairCounts counts_sampled_ranges(Arena *arena, const PerfSamples *samples)
{
    PairCounts ranges = {0};
    for (size_t index = 0; index < samples_len(samples); index++) {
        PerfSample sample = samples_at(samples, index);
        for (size_t i = 1; i < sample.branch_count; i++)
            pair_counts_add(arena, &ranges, sample.branches[i].to, sample.branches[i - 1].from,
                            sample.count);
    }
    return ranges;
}

Counts counts_without_contexts(Arena *arena, const Code *code, const PerfSamples *samples,
                               const PairCounts *ranges)
{
    Counts counts = {0};
    CountTable *table = counts_table(arena, &counts, &(Context){0});
    vec_each (range, ranges) {
        if (code_is_straight(code, pair_first(range), pair_second(range)))
            pair_counts_add(arena, &table->ranges, pair_first(range), pair_second(range),
                            range->number);
    }
    for (size_t index = 0; index < samples_len(samples); index++) {
        PerfSample sample = samples_at(samples, index);
        for (size_t i = 0; i < sample.branch_count; i++) {
            Branch branch = sample.branches[i];
            if (branch.to != EXTERNAL)
                pair_counts_add(arena, &table->branches, branch.from, branch.to, sample.count);
        }
    }
    return counts;
}
