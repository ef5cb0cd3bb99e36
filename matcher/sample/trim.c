#include "matcher/sample/trim.h"

#include "matcher/sample/merge.h"

static SampleContext last_frames(SampleContext context, size_t count)
{
    size_t kept = MIN_OF(context.len, count);
    return (SampleContext){context.items + context.len - kept, kept};
}

void sample_trim_cold(Arena *arena, SampleProfile *profile, SampleTrimOptions options)
{
    Arena scratch = {0};
    SampleProfile shortened = {.traits = profile->traits};
    SampleRecords warm = {0};
    vec_each (each, &profile->records) {
        SampleRecord *record = *each;
        if (record->total >= options.cold_count) {
            vec_push(arena, &warm, record);
        } else if (options.merge) {
            SampleContext context = last_frames(record->context, options.kept_frames);
            SampleRecord *sum = sample_add_context(&scratch, &shortened, context);
            sample_record_merge(&scratch, sum, record, 1);
        }
    }
    sample_profile_set_records(arena, profile, warm);
    vec_each (each, &shortened.records) {
        bool is_cold = (*each)->total < options.cold_count;
        if (!options.trim || !is_cold || sample_find_context(profile, (*each)->context))
            sample_profile_merge(arena, profile, *each, 1);
    }
    arena_free(&scratch);
    sample_profile_settle(profile);
}
