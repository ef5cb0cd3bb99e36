#include "matcher/loader/call_records.h"

#include "matcher/stale/names.h"
#include "matcher/stale/sites.h"

/* As in LLVM, the sites of a record that merging has made are not mapped to today's code. */
static SampleLookup lookup_in(const CallRecords *records, const SampleRecord *caller)
{
    SampleLookup lookup = records->all->lookup;
    const IdMap *original = records->record.original_parts;
    if (original && !idmap_find(original, (uintptr_t)caller))
        lookup.profile_site = NULL;
    return lookup;
}

static const SampleRecord *find_inlinee(const CallRecords *records, const SampleRecord *caller,
                                        const IrLocation *frame, Str callee)
{
    const LoadedProfile *profile = records->all->profile;
    SampleLookup lookup = lookup_in(records, caller);
    SampleSite site = site_of_frame(profile->traits, frame);
    Str name = suffix_trim(callee, profile->keep_unique),
        shorter = name_selected(callee, profile->keep_unique);
    const SampleRecord *inlinee = sample_lookup_call(&lookup, caller, site, name);
    return inlinee || shorter.len == name.len ? inlinee
                                              : sample_lookup_call(&lookup, caller, site, shorter);
}

/* The record of the function that the call was written in, or NULL. */
static const SampleRecord *find_enclosing(CallRecords *records, const IrValue *call)
{
    records->frames.len = 0;
    for (const IrLocation *frame = call->call->location; frame; frame = frame->inlined_at)
        vec_push(records->arena, &records->frames, frame);
    const IrLocation **frames = records->frames.items;
    const SampleRecord *record = records->record.root;
    for (size_t i = records->frames.len; record && i-- > 1;)
        record = find_inlinee(records, record, frames[i], frames[i - 1]->scope->subprogram->name);
    return record;
}

static bool has_samples(const CallRecords *records, const SampleRecord *record)
{
    return record && (!records->all->contexts || contexts_has_samples(record));
}

const SampleRecord *call_records_inlinee(CallRecords *records, const IrValue *call)
{
    if (!ir_is_call(call) || !call->call->location)
        return NULL;
    /* Calls on the paths of exceptions have no probes. */
    SampleTraits traits = records->all->profile->traits;
    if (traits.probe_based && !traits.has_contexts &&
        !discriminator_is_probe(call->call->location->scope->discriminator))
        return NULL;
    const IrGlobal *callee = ir_callee(call);
    const SampleRecord *inlinee =
        find_inlinee(records, find_enclosing(records, call), call->call->location,
                     callee ? callee->name : (Str){0});
    return has_samples(records, inlinee) ? inlinee : NULL;
}

uint64_t call_records_entries(const CallRecords *records, const SampleRecord *inlinee)
{
    /* The contexts that are nested in such a record are records of their own in LLVM. */
    SampleRecord own = *inlinee;
    if (records->all->contexts)
        own.inlinees.len = 0;
    return sample_entry_estimate(&own, records->all->contexts);
}

static int most_entered_first(const void *first, const void *second)
{
    const CallTarget *a = first, *b = second;
    return a->entries != b->entries ? ORDER_OF(b->entries, a->entries) : ORDER_OF(a->guid, b->guid);
}

static uint64_t calls_not_inlined(const SampleRecord *caller, SampleSite site)
{
    const SampleLine *line = sample_find_line(caller, site);
    uint64_t calls = 0;
    for (size_t i = 0; line && i < line->targets.len; i++)
        saturate_add(&calls, line->targets.items[i].count);
    return calls;
}

CallTargets call_records_targets(CallRecords *records, const IrValue *call)
{
    SampleTraits traits = records->all->profile->traits;
    const SampleRecord *caller = find_enclosing(records, call);
    SampleLookup lookup = lookup_in(records, caller);
    SampleSite site = site_of_frame(traits, call->call->location);
    if (lookup.profile_site)
        site = lookup.profile_site(lookup.context, caller, site);
    CallTargets targets = {.calls = traits.has_contexts ? 0 : calls_not_inlined(caller, site)};
    SampleInlineeRun inlinees = sample_inlinees_at(caller, site);
    vec_each (inlinee, &inlinees) {
        if (!has_samples(records, inlinee->record))
            continue;
        uint64_t entries = call_records_entries(records, inlinee->record);
        saturate_add(&targets.calls, entries);
        vec_push(records->arena, &targets.inlinees,
                 (CallTarget){entries, sample_name_guid(inlinee->record->name), inlinee->record});
    }
    vec_sort(&targets.inlinees, most_entered_first);
    return targets;
}
