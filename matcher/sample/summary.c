#include "matcher/sample/summary.h"

#include "matcher/sample/layout.h"

static const uint32_t standard_cutoffs[] = {
    10000,  100000, 200000, 300000, 400000, 500000, 600000, 700000,
    800000, 900000, 950000, 990000, 999000, 999900, 999990, 999999,
};

typedef struct {
    Arena scratch;
    SampleSummary *summary;
    IdMap frequencies; /* From a count to how many lines have it. */
} Tally;

static void tally_lines(Tally *tally, const SampleRecord *record)
{
    SampleSummary *summary = tally->summary;
    summary->counts += record->lines.len;
    vec_each (line, &record->lines) {
        saturate_add(&summary->total, line->count);
        summary->max_count = MAX_OF(summary->max_count, line->count);
        idmap_insert(&tally->scratch, &tally->frequencies, line->count, NULL)->number++;
    }
    vec_each (inlinee, &record->inlinees)
        if (!(inlinee->record->attributes & SAMPLE_COPIED_INTO_BASE))
            tally_lines(tally, inlinee->record);
}

static int compare_falling(const void *a, const void *b)
{
    return ORDER_OF(((const IdEntry *)b)->key, ((const IdEntry *)a)->key);
}

static void add_cutoffs(Arena *arena, SampleSummary *summary, IdMap *frequencies)
{
    vec_sort(frequencies, compare_falling);
    SampleCutoff reached = {0};
    uint64_t sum = 0;
    size_t taken = 0;
    for (size_t i = 0; i < COUNT_OF(standard_cutoffs); i++) {
        reached.cutoff = standard_cutoffs[i];
        __uint128_t share = (__uint128_t)summary->total * reached.cutoff / SAMPLE_CUTOFF_SCALE;
        while (sum < share && taken < frequencies->len) {
            const IdEntry *group = &frequencies->items[taken++];
            saturate_add_product(&sum, group->key, group->number);
            reached.min_count = group->key;
            reached.counts += group->number;
        }
        vec_push(arena, &summary->cutoffs, reached);
    }
}

const SampleSummary *sample_summarize(Arena *arena, const SampleProfile *profile,
                                      SampleSummaryScope scope)
{
    SampleSummary *summary = NEW(arena, SampleSummary);
    Tally tally = {.summary = summary};
    SampleRecords records = profile->records;
    if (profile->traits.has_contexts && scope != SAMPLE_SUMMARY_BY_RECORD)
        records = sample_flatten(&tally.scratch, profile).records;
    summary->functions = records.len;
    vec_each (record, &records) {
        summary->max_head = MAX_OF(summary->max_head, (*record)->head);
        tally_lines(&tally, *record);
    }
    add_cutoffs(arena, summary, &tally.frequencies);
    arena_free(&tally.scratch);
    return summary;
}

const SampleCutoff *sample_summary_at(const SampleSummary *summary, uint64_t cutoff)
{
    vec_each (entry, &summary->cutoffs)
        if (entry->cutoff >= cutoff)
            return entry;
    return NULL;
}
