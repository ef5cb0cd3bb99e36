#include "matcher/loader/function_records.h"

#include "matcher/sample/merge.h"

typedef struct {
    SampleRecord *record;
    IdMap original_parts;
} Merged;

FunctionRecords function_records_new(Arena *arena, SampleMatch *match)
{
    const LoadedProfile *profile = match->table->profile;
    return (FunctionRecords){arena, profile, match_lookup(match),
                             profile->traits.has_contexts ? contexts_new(arena, profile) : NULL};
}

static uint64_t key_of(const FunctionRecords *records, const ModuleFunction *function,
                       const SampleRecord *own)
{
    return own ? (uintptr_t)own : loaded_text_key(records->profile, function->own_name);
}

FunctionRecord function_records_take(FunctionRecords *records, Arena *scratch,
                                     const ModuleFunction *function)
{
    if (records->contexts) {
        SampleName name =
            function_is_renamed(function) ? function->rename.from : sample_name(function->own_name);
        return (FunctionRecord){contexts_take(records->contexts, scratch, name)};
    }
    const SampleRecord *own = sample_lookup_function(&records->lookup, function->own_name);
    /* The copy stays as it is, even if a recursive function gives back parts of it. */
    IdEntry *entry = idmap_find(&records->merged, key_of(records, function, own));
    Merged *merged = entry ? entry->value : NULL;
    if (!merged)
        return (FunctionRecord){own};
    entry->value = NULL;
    sample_record_settle(merged->record);
    return (FunctionRecord){merged->record, &merged->original_parts};
}

static void note_parts(Arena *arena, IdMap *parts, const SampleRecord *record)
{
    idmap_insert(arena, parts, (uintptr_t)record, NULL);
    vec_each (inlinee, &record->inlinees)
        note_parts(arena, parts, inlinee->record);
}

static Merged *merged_new(Arena *arena, const SampleRecord *own, SampleName name)
{
    Merged *merged = NEW(arena, Merged);
    merged->record = NEW(arena, SampleRecord);
    merged->record->name = own ? own->name : name;
    if (own) {
        sample_record_merge(arena, merged->record, own, 1);
        note_parts(arena, &merged->original_parts, merged->record);
    }
    return merged;
}

void function_records_give_back(FunctionRecords *records, const ModuleFunction *callee,
                                const SampleRecord *inlinee)
{
    bool is_first;
    idmap_insert(records->arena, &records->given_back, (uintptr_t)inlinee, &is_first);
    if (!is_first || inlinee->attributes & SAMPLE_COPIED_INTO_BASE)
        return;
    const SampleRecord *own = sample_lookup_function(&records->lookup, callee->own_name);
    IdEntry *entry =
        idmap_insert(records->arena, &records->merged, key_of(records, callee, own), NULL);
    if (!entry->value)
        entry->value = merged_new(records->arena, own, inlinee->name);
    sample_record_merge(records->arena, ((Merged *)entry->value)->record, inlinee, 1);
}
