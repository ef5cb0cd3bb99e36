#include "matcher/sample/hash_order.h"
#include "matcher/sample/layout.h"
#include "matcher/sample/merge.h"

static void add_call(Arena *arena, SampleRecord *caller, const SampleInlinee *call, uint64_t count)
{
    SampleLine *line = sample_add_line(arena, caller, call->site);
    saturate_add(&line->count, count);
    saturate_add(&sample_add_target(arena, line, call->record->name)->count, count);
}

static void add_instance(Arena *arena, SampleProfile *flat, const SampleRecord *instance)
{
    size_t known = flat->records.len;
    SampleRecord *function = sample_add_function(arena, flat, instance->name);
    if (flat->records.len > known) {
        function->checksum = instance->checksum;
        function->attributes = instance->attributes;
    }
    sample_body_merge(arena, function, instance, 1);
    /* A total need not be the sum of its lines, so it is corrected rather than derived. */
    uint64_t total = instance->total;
    vec_each (inlinee, &instance->inlinees) {
        uint64_t entries = sample_entry_estimate(inlinee->record, false);
        add_call(arena, function, inlinee, entries);
        total -= MIN_OF(total, inlinee->record->total);
        saturate_add(&total, entries);
        add_instance(arena, flat, inlinee->record);
    }
    saturate_add(&function->total, total);
}

SampleProfile sample_flatten(Arena *arena, const SampleProfile *source)
{
    SampleProfile flat = {.traits = source->traits, .symbols = source->symbols};
    flat.traits.has_contexts = false;
    SampleRecords records = sample_hash_order(arena, source);
    vec_each (each, &records) {
        if (source->traits.has_contexts)
            sample_record_merge(arena, sample_add_function(arena, &flat, (*each)->name), *each, 1);
        else
            add_instance(arena, &flat, *each);
    }
    sample_profile_settle(&flat);
    if (!source->traits.has_contexts)
        vec_each (function, &flat.records)
            (*function)->head = sample_entry_estimate(*function, false);
    return flat;
}
