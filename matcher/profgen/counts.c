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

CountTable *counts_table(Arena *arena, Counts *counts, const Context *calls)
{
    StrEntry *entry = strmap_insert(arena, &counts->tables, context_key(calls), NULL);
    if (!entry->value) {
        entry->key = str_copy(arena, entry->key);
        CountTable *table = entry->value = NEW(arena, CountTable);
        table->calls = (Context){(uint32_t *)entry->key.ptr, calls->len, calls->len};
    }
    return entry->value;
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
