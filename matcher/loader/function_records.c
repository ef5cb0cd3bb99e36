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

static size_t index_of_inlinee(const SampleRecord *caller, const SampleRecord *inlinee)
{
    size_t index = 0;
    while (caller->inlinees.items[index].record != inlinee)
        index++;
    return index;
}

/* `from` may be a part of `into`, and then gains inlinees while it is read. As in LLVM, those that
 * sort later are still added, and whatever receives a given-back record counts as given back. */
static void merge(FunctionRecords *records, SampleRecord *into, const SampleRecord *from)
{
    Arena *arena = records->arena;
    SampleRecord own = *from;
    own.inlinees.len = 0;
    if (sample_record_merge(arena, into, &own, 1) == SAMPLE_MERGE_HASH_MISMATCH)
        return;
    if (idmap_find(&records->given_back, (uintptr_t)from))
        idmap_insert(arena, &records->given_back, (uintptr_t)into, NULL);
    for (size_t i = 0; i < from->inlinees.len; i++) {
        size_t read = from->inlinees.len, known = into->inlinees.len;
        SampleInlinee part = from->inlinees.items[i];
        SampleRecord *sum = sample_add_inlinee(arena, into, part.site, part.record->name);
        if (into->inlinees.len > known)
            sum->attributes = part.record->attributes;
        merge(records, sum, part.record);
        if (from->inlinees.len > read) {
            sample_record_settle((SampleRecord *)from);
            i = index_of_inlinee(from, part.record);
        }
    }
}

static SampleRecord *copy_of(FunctionRecords *records, const SampleRecord *record)
{
    SampleRecord *copy = NEW(records->arena, SampleRecord);
    copy->name = record->name;
    merge(records, copy, record);
    return copy;
}

static SampleRecord *merged_record(FunctionRecords *records, const ModuleFunction *function,
                                   SampleName name)
{
    Arena *arena = records->arena;
    const SampleRecord *own = sample_lookup_function(&records->lookup, function->own_name);
    IdEntry *entry = idmap_insert(arena, &records->merged, key_of(records, function, own), NULL);
    if (!entry->value) {
        Merged *merged = entry->value = NEW(arena, Merged);
        merged->record = copy_of(records, own ? own : &(SampleRecord){.name = name});
        if (own)
            note_parts(arena, &merged->original_parts, merged->record);
    }
    return ((Merged *)entry->value)->record;
}

static void pair_parts(Arena *arena, IdMap *copies, const SampleRecord *record, SampleRecord *copy)
{
    idmap_insert(arena, copies, (uintptr_t)record, NULL)->value = copy;
    vec_each (part, &record->inlinees)
        pair_parts(arena, copies, part->record,
                   sample_find_inlinee(copy, part->site, part->record->name));
}

static bool has_call_of(Leftovers leftovers, const IrFunction *function)
{
    vec_each (leftover, &leftovers) {
        if (leftover->callee->ir == function)
            return true;
    }
    return false;
}

/* A function that calls itself adds to its own record, and so to the inlinees that it gives back
 * after that. This happens in a copy, as the profile is shared. */
void function_records_give_back(FunctionRecords *records, Arena *scratch, const IrFunction *caller,
                                const SampleRecord *root, Leftovers leftovers)
{
    IdMap copies = {0};
    SampleRecord *own = has_call_of(leftovers, caller) ? copy_of(records, root) : NULL;
    if (own)
        pair_parts(scratch, &copies, root, own);
    vec_each (leftover, &leftovers) {
        const SampleRecord *inlinee =
            own ? idmap_get(&copies, (uintptr_t)leftover->record) : leftover->record;
        bool is_first;
        idmap_insert(records->arena, &records->given_back, (uintptr_t)inlinee, &is_first);
        if (!is_first || inlinee->attributes & SAMPLE_COPIED_INTO_BASE)
            continue;
        bool is_own = leftover->callee->ir == caller;
        merge(records, is_own ? own : merged_record(records, leftover->callee, inlinee->name),
              inlinee);
    }
}
