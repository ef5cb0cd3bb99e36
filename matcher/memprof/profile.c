#include "matcher/memprof/profile.h"

const MemprofField memprof_fields[MEMPROF_TAG_END] = {
    [MEMPROF_ALLOC_COUNT] = {"AllocCount", 4},
    {"TotalAccessCount", 8},
    {"MinAccessCount", 8},
    {"MaxAccessCount", 8},
    {"TotalSize", 8},
    {"MinSize", 4},
    {"MaxSize", 4},
    {"AllocTimestamp", 4},
    {"DeallocTimestamp", 4},
    {"TotalLifetime", 8},
    {"MinLifetime", 4},
    {"MaxLifetime", 4},
    {"AllocCpuId", 4},
    {"DeallocCpuId", 4},
    {"NumMigratedCpu", 4},
    {"NumLifetimeOverlaps", 4},
    {"NumSameAllocCpu", 4},
    {"NumSameDeallocCpu", 4},
    {"DataTypeId", 8},
    {"TotalAccessDensity", 8},
    {"MinAccessDensity", 4},
    {"MaxAccessDensity", 4},
    {"TotalLifetimeAccessDensity", 8},
    {"MinLifetimeAccessDensity", 4},
    {"MaxLifetimeAccessDensity", 4},
    {"AccessHistogramSize", 4},
    {"AccessHistogram", 8},
};

MemprofThresholds memprof_thresholds_default(void)
{
    return (MemprofThresholds){.cold_density = 0.05, .cold_seconds = 200, .hot_density = 1000};
}

/* In single precision, as LLVM rounds. A count of 0 gives an infinity or a NaN, as it does there.
 */
__attribute__((no_sanitize("float-divide-by-zero"))) MemprofHint
memprof_hint(const MemprofContext *context, const MemprofThresholds *thresholds)
{
    float count = (float)context->values[MEMPROF_ALLOC_COUNT];
    float density = (float)context->values[MEMPROF_TOTAL_LIFETIME_ACCESS_DENSITY] / count / 100;
    float milliseconds = (float)context->values[MEMPROF_TOTAL_LIFETIME] / count;
    if (density < (float)thresholds->cold_density &&
        milliseconds >= (float)(thresholds->cold_seconds * 1000))
        return MEMPROF_COLD;
    return thresholds->use_hot && density > (float)thresholds->hot_density ? MEMPROF_HOT
                                                                           : MEMPROF_NOT_COLD;
}

const char *memprof_hint_name(MemprofHint hint)
{
    return hint == MEMPROF_COLD ? "cold" : hint == MEMPROF_HOT ? "hot" : "notcold";
}

MemprofSummary memprof_summarize(const MemprofProfile *profile)
{
    MemprofThresholds thresholds = memprof_thresholds_default();
    MemprofSummary summary = {0};
    Arena scratch = {0};
    IdMap seen = {0};
    vec_each (entry, &profile->records) {
        const MemprofRecord *record = entry->value;
        vec_each (context, &record->contexts) {
            bool is_new;
            idmap_insert(&scratch, &seen, memprof_stack_id(context->stack), &is_new);
            if (!is_new)
                continue;
            MemprofHint hint = memprof_hint(context, &thresholds);
            summary.contexts++;
            summary.counts[hint]++;
            summary.largest[hint] = MAX_OF(summary.largest[hint], memprof_bytes(context));
        }
    }
    arena_free(&scratch);
    return summary;
}
