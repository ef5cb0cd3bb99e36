#include "matcher/sample/lookup.h"

/* Looks among the caller's inlinees at the site, or without a caller among top-level records. */
static const SampleRecord *find_exactly(const SampleLookup *lookup, const SampleRecord *caller,
                                        SampleSite site, Str text)
{
    SampleName name = sample_name(text);
    if (!caller)
        return sample_find_function(lookup->profile, name);
    if (lookup->profile->traits.md5_names)
        name = sample_name_from_md5(sample_name_guid(name));
    return sample_find_inlinee(caller, site, name);
}

static const SampleRecord *find(const SampleLookup *lookup, const SampleRecord *caller,
                                SampleSite site, Str name)
{
    const SampleRecord *record = find_exactly(lookup, caller, site, name);
    if (record)
        return record;
    Str former = lookup->profile_name ? lookup->profile_name(lookup->context, name) : (Str){0};
    if (former.len > 0) {
        name = former;
        record = find_exactly(lookup, caller, site, name);
    }
    if (record || !lookup->remapper)
        return record;
    Str equivalent = sample_remapper_find(lookup->remapper, name);
    return equivalent.len > 0 ? find_exactly(lookup, caller, site, equivalent) : NULL;
}

const SampleRecord *sample_lookup_function(const SampleLookup *lookup, Str name)
{
    return find(lookup, NULL, (SampleSite){0}, name);
}

static const SampleRecord *hottest(SampleInlineeRun inlinees)
{
    const SampleRecord *best = NULL;
    vec_each (inlinee, &inlinees)
        if (!best || inlinee->record->total >= best->total)
            best = inlinee->record;
    return best;
}

const SampleRecord *sample_lookup_call(const SampleLookup *lookup, const SampleRecord *caller,
                                       SampleSite site, Str callee)
{
    if (!caller)
        return NULL;
    if (lookup->profile_site)
        site = lookup->profile_site(lookup->context, caller, site);
    SampleInlineeRun inlinees = sample_inlinees_at(caller, site);
    if (inlinees.len == 0)
        return NULL;
    return callee.len > 0 ? find(lookup, caller, site, callee) : hottest(inlinees);
}
