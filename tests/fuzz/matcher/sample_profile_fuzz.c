/* Sample profiles in every format. What is read must survive being written and read again. */
#include "matcher/sample/layout.h"
#include "matcher/sample/listing.h"
#include "matcher/sample/read.h"
#include "matcher/sample/trim.h"
#include "matcher/sample/write.h"

static Str listing_of(Arena *arena, const SampleProfile *profile)
{
    Buf out = buf_new(arena);
    sample_list_json(&out, profile);
    return buf_str(&out);
}

static bool has_large_line(const SampleRecord *record)
{
    vec_each (inlinee, &record->inlinees)
        if (has_large_line(inlinee->record))
            return true;
    return record->lines.len > 0 && vec_last(&record->lines)->site.line > SAMPLE_MAX_LINE;
}

static void check_round_trip(Arena *arena, SampleProfile *profile, bool split_layout)
{
    SampleWriteOptions how = {.split_layout = split_layout, .vtables = true};
    SampleFile again;
    SampleError error;
    /* MD5 names are written as their digits, and then sort otherwise. */
    bool is_exact = !profile->traits.md5_names;
    vec_each (record, &profile->records)
        is_exact &= !has_large_line(*record);
    bool read = sample_parse(arena, sample_write(arena, profile, &how),
                             (SampleReadOptions){.pass = SAMPLE_PASS_LAST}, &again, &error);
    if (is_exact &&
        (!read || !str_eq(listing_of(arena, profile), listing_of(arena, &again.profile))))
        abort();
}

static void transform(Arena *arena, SampleProfile *profile, size_t choice)
{
    Buf out = buf_new(arena);
    sample_list_profile(&out, profile);
    sample_list_hot(&out, profile, sample_summarize(arena, profile, SAMPLE_SUMMARY_DEFAULT), 0);
    sample_flatten(arena, profile);
    if (profile->traits.has_contexts) {
        sample_trim_cold(arena, profile, (SampleTrimOptions){choice % 50, true, choice % 2, 2});
        *profile = sample_nest(arena, profile, choice % 3 == 0);
    }
    sample_write(arena, profile, &(SampleWriteOptions){.format = SAMPLE_TEXT});
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Arena arena = {0};
    SampleFile file;
    SampleError error;
    if (sample_parse(&arena, (Str){(const char *)data, size}, (SampleReadOptions){0}, &file,
                     &error)) {
        check_round_trip(&arena, &file.profile, size % 2);
        transform(&arena, &file.profile, size);
    } else if (error.message.len == 0) {
        abort();
    }
    arena_free(&arena);
    return 0;
}
