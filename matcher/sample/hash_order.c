#include "matcher/sample/hash_order.h"

/* The table takes the next of these sizes whenever it has more entries than buckets. */
static const uint32_t bucket_counts[] = {
    13,    29,    59,    127,    257,    541,    1109,    2357,    5087,    10273,
    20753, 42043, 85229, 172933, 351061, 712697, 1447153, 2938679, 5967347, 12117689,
};

typedef struct {
    uint64_t guid;
    SampleRecord *record;
} Entry;

/* Inserts the entries into an empty table and lists them as it would. An entry goes to the front
 * of its bucket, and a bucket that was empty goes to the front of the table. */
static void rehash(Entry *entries, size_t count, size_t buckets)
{
    Arena scratch = {0};
    Entry *arrived = NEW_ARRAY(&scratch, Entry, count);
    uint32_t *sizes = NEW_ARRAY(&scratch, uint32_t, buckets);
    uint32_t *ends = NEW_ARRAY(&scratch, uint32_t, buckets);
    for (size_t i = 0; i < count; i++) {
        arrived[i] = entries[i];
        sizes[entries[i].guid % buckets]++;
    }
    uint32_t unassigned = (uint32_t)count;
    for (size_t i = 0; i < count; i++) {
        size_t bucket = arrived[i].guid % buckets;
        if (sizes[bucket] > 0) {
            ends[bucket] = unassigned;
            unassigned -= sizes[bucket];
            sizes[bucket] = 0;
        }
        entries[--ends[bucket]] = arrived[i];
    }
    arena_free(&scratch);
}

SampleRecords sample_hash_order(Arena *arena, const SampleProfile *profile)
{
    SampleRecords records = sample_profile_records(arena, profile);
    if (profile->traits.has_contexts)
        return records;
    Arena scratch = {0};
    Entry *entries = NEW_ARRAY(&scratch, Entry, records.len);
    for (size_t i = 0; i < records.len; i++)
        entries[i] = (Entry){sample_name_guid(records.items[i]->name), records.items[i]};
    for (size_t step = 0, held = 0; step < COUNT_OF(bucket_counts) && held < records.len; step++) {
        held = MIN_OF(records.len, bucket_counts[step]);
        rehash(entries, held, bucket_counts[step]);
    }
    for (size_t i = 0; i < records.len; i++)
        records.items[i] = entries[i].record;
    arena_free(&scratch);
    return records;
}
