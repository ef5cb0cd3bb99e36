#include "matcher/sample/losses.h"

static bool record_has_vtables(const SampleRecord *record)
{
    vec_each (inlinee, &record->inlinees) {
        if (record_has_vtables(inlinee->record))
            return true;
    }
    return record->vtables.len > 0;
}

static bool has_vtables(const SampleProfile *profile)
{
    vec_each (record, &profile->records) {
        if (record_has_vtables(*record))
            return true;
    }
    return false;
}

void sample_keep_everything(const SampleProfile *profile, SampleWriteOptions *options)
{
    options->use_md5 |= profile->traits.md5_names;
    options->partial |= profile->traits.partial;
    options->vtables |= has_vtables(profile);
}

StrList sample_losses(Arena *arena, const SampleProfile *profile, SampleFormat format)
{
    StrList losses = {0};
    if (format == SAMPLE_EXTBINARY)
        return losses;
    if (profile->traits.md5_names)
        vec_push(arena, &losses, STR("MD5 names become decimal text, which matches no function"));
    if (profile->traits.partial)
        vec_push(arena, &losses, STR("the mark of a partial profile is left out"));
    if (format == SAMPLE_BINARY && has_vtables(profile))
        vec_push(arena, &losses, STR("the counts of vtables are left out"));
    if (format == SAMPLE_BINARY && profile->traits.preinlined)
        vec_push(arena, &losses, STR("the attributes that ask for inlining are left out"));
    return losses;
}
