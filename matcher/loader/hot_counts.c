#include "matcher/loader/hot_counts.h"

const SampleSummary *summary_of_file(Arena *arena, const SampleFile *file)
{
    return file->summary ? file->summary
                         : sample_summarize(arena, &file->profile, SAMPLE_SUMMARY_DEFAULT);
}

const SampleSummary *summary_for_module(Arena *arena, const SampleFile *file,
                                        const IrModule *module)
{
    if (module->profile_cutoffs.len == 0)
        return summary_of_file(arena, file);
    SampleSummary *summary = NEW(arena, SampleSummary);
    vec_each (cutoff, &module->profile_cutoffs)
        vec_push(arena, &summary->cutoffs, (SampleCutoff){cutoff->cutoff, cutoff->min_count});
    return summary;
}

uint64_t summary_least_count(const SampleSummary *summary, uint32_t cutoff)
{
    const SampleCutoff *entry = sample_summary_at(summary, cutoff);
    return entry ? entry->min_count : 0;
}
