#include "matcher/profgen/finish.h"

#include "matcher/sample/layout.h"
#include "matcher/sample/trim.h"

/* A sample's oldest branch is counted, but the range that led to it is not. */
static void raise_lines_to_targets(SampleRecord *record)
{
    vec_each (line, &record->lines) {
        uint64_t calls = 0;
        vec_each (target, &line->targets)
            saturate_add(&calls, target->count);
        line->count = MAX_OF(line->count, calls);
    }
}

static uint64_t recompute_total(SampleRecord *record)
{
    record->total = 0;
    vec_each (line, &record->lines)
        saturate_add(&record->total, line->count);
    vec_each (inlinee, &record->inlinees)
        saturate_add(&record->total, recompute_total(inlinee->record));
    return record->total;
}

static uint64_t threshold_count(Arena *arena, const SampleProfile *profile, Threshold threshold)
{
    if (threshold.count_given)
        return threshold.count;
    const SampleSummary *summary = sample_summarize(arena, profile, SAMPLE_SUMMARY_DEFAULT);
    return sample_summary_at(summary, threshold.cutoff)->min_count;
}

static void trim_cold(Arena *arena, SampleProfile *profile, const FinishOptions *options)
{
    bool has_contexts = profile->traits.has_contexts;
    SampleTrimOptions trim = {.merge = options->merge_cold && has_contexts,
                              .trim = options->trim_cold,
                              .kept_frames = options->cold_frames};
    if (!trim.merge && !trim.trim)
        return;
    trim.cold_count = threshold_count(arena, profile, has_contexts ? options->hot : options->cold);
    sample_trim_cold(arena, profile, trim);
}

/* The compiler gives these names to initialisers in every translation unit, so the counts of
 * different functions are mixed under them. */
static bool is_ambiguous(const SampleRecord *record)
{
    return str_starts_with(record->name.text, STR("__cxx_global_var_init")) ||
           str_starts_with(record->name.text, STR("__tls_init"));
}

static void drop_ambiguous_inlinees(SampleRecord *record)
{
    uint32_t kept = 0;
    vec_each (inlinee, &record->inlinees) {
        if (is_ambiguous(inlinee->record))
            continue;
        drop_ambiguous_inlinees(inlinee->record);
        record->inlinees.items[kept++] = *inlinee;
    }
    record->inlinees.len = kept;
}

static void drop_ambiguous(Arena *arena, SampleProfile *profile)
{
    SampleRecords kept = {0};
    vec_each (record, &profile->records) {
        drop_ambiguous_inlinees(*record);
        if (!is_ambiguous(*record))
            vec_push(arena, &kept, *record);
    }
    if (kept.len < profile->records.len)
        sample_profile_set_records(arena, profile, kept);
}

static void mark_preinlined(SampleRecord *record)
{
    record->attributes |= SAMPLE_SHOULD_BE_INLINED;
    vec_each (inlinee, &record->inlinees)
        mark_preinlined(inlinee->record);
}

void finish_counts(SampleProfile *profile, bool recompute_totals)
{
    sample_profile_settle(profile);
    vec_each (record, &profile->records) {
        /* The order is LLVM's: the total of a context does not gain what its lines do. */
        if (!profile->traits.has_contexts)
            raise_lines_to_targets(*record);
        if (recompute_totals)
            recompute_total(*record);
        if (profile->traits.has_contexts)
            raise_lines_to_targets(*record);
    }
}

void finish_profile(Arena *arena, SampleProfile *profile, const FinishOptions *options)
{
    trim_cold(arena, profile, options);
    if (options->nest && profile->traits.has_contexts)
        *profile = sample_nest(arena, profile, options->merged_bases);
    drop_ambiguous(arena, profile);
    profile->traits.preinlined |= options->mark_preinlined;
    for (size_t i = 0; options->mark_preinlined && i < profile->records.len; i++)
        mark_preinlined(profile->records.items[i]);
}
