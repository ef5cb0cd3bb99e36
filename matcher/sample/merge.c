#include "matcher/sample/merge.h"

/* An empty table is about to hold exactly the source's items. */
#define reserve_like(arena, table, source) \
    table_reserve((arena), &(table)->any, sizeof *(table)->items, (table)->len ? 0 : (source)->len)

static bool merge_line(Arena *arena, SampleLine *into, const SampleLine *from, uint64_t weight)
{
    bool fits = saturate_add_product(&into->count, from->count, weight);
    reserve_like(arena, &into->targets, &from->targets);
    vec_each (target, &from->targets) {
        SampleTarget *sum = sample_add_target(arena, into, target->name);
        fits &= saturate_add_product(&sum->count, target->count, weight);
    }
    return fits;
}

bool sample_body_merge(Arena *arena, SampleRecord *into, const SampleRecord *from, uint64_t weight)
{
    bool fits = true;
    reserve_like(arena, &into->lines, &from->lines);
    vec_each (line, &from->lines)
        fits &= merge_line(arena, sample_add_line(arena, into, line->site), line, weight);
    vec_each (vtable, &from->vtables) {
        SampleVtable *sum = sample_add_vtable(arena, into, vtable->site, vtable->name);
        fits &= saturate_add_product(&sum->count, vtable->count, weight);
    }
    return fits;
}

static SampleMergeResult merge_inlinee(Arena *arena, SampleRecord *caller,
                                       const SampleInlinee *from, uint64_t weight)
{
    size_t known = caller->inlinees.len;
    SampleRecord *into = sample_add_inlinee(arena, caller, from->site, from->record->name);
    if (caller->inlinees.len > known)
        into->attributes = from->record->attributes;
    return sample_record_merge(arena, into, from->record, weight);
}

SampleMergeResult sample_record_merge(Arena *arena, SampleRecord *into, const SampleRecord *from,
                                      uint64_t weight)
{
    if (into->checksum != 0 && into->checksum != from->checksum)
        return SAMPLE_MERGE_HASH_MISMATCH;
    into->checksum = from->checksum;
    bool fits = saturate_add_product(&into->total, from->total, weight);
    fits &= saturate_add_product(&into->head, from->head, weight);
    fits &= sample_body_merge(arena, into, from, weight);
    SampleMergeResult first = fits ? SAMPLE_MERGED : SAMPLE_MERGE_OVERFLOW;
    reserve_like(arena, &into->inlinees, &from->inlinees);
    vec_each (inlinee, &from->inlinees)
        first = sample_merge_first_fault(first, merge_inlinee(arena, into, inlinee, weight));
    return first;
}

SampleMergeResult sample_profile_merge(Arena *arena, SampleProfile *into, const SampleRecord *from,
                                       uint64_t weight)
{
    size_t known = into->records.len;
    SampleRecord *record = sample_add_like(arena, into, from);
    if (into->records.len > known)
        record->attributes = from->attributes;
    return sample_record_merge(arena, record, from, weight);
}

const char *sample_merge_message(SampleMergeResult result)
{
    return result == SAMPLE_MERGE_OVERFLOW ? "Counter overflow" : "Function hash mismatch";
}
