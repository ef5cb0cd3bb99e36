/* The set of top-level records. */
#include "matcher/sample/profile.h"

/* What tells top-level records apart: the context, or the name if that is empty. */
typedef struct {
    SampleName name;
    SampleContext context;
} Key;

static uint64_t name_hash(const SampleProfile *profile, SampleName name)
{
    bool by_guid = profile->traits.md5_names || sample_name_is_md5(name);
    return by_guid ? sample_name_guid(name) : str_hash(name.text);
}

static uint64_t key_hash(const SampleProfile *profile, Key key)
{
    uint64_t hash = key.context.len ? 0 : name_hash(profile, key.name);
    vec_each (frame, &key.context) {
        uint64_t words[] = {hash, name_hash(profile, frame->name), sample_site_key(frame->site)};
        hash = str_hash((Str){(const char *)words, sizeof words});
    }
    return hash;
}

static bool is_same_function(SampleName a, SampleName b)
{
    if (sample_name_is_md5(a) != sample_name_is_md5(b))
        return sample_name_guid(a) == sample_name_guid(b);
    return sample_name_eq(a, b);
}

static bool has_key(const SampleRecord *record, Key key)
{
    if (record->context.len != key.context.len)
        return false;
    for (size_t i = 0; i < key.context.len; i++) {
        const SampleFrame *a = &record->context.items[i], *b = &key.context.items[i];
        if (!is_same_function(a->name, b->name) || sample_site_compare(a->site, b->site) != 0)
            return false;
    }
    return is_same_function(record->name, key.name);
}

/* Keys with equal hashes take the ids that follow. `id` ends as the record's, or a free one. */
static SampleRecord *find(const SampleProfile *profile, Key key, uint64_t *id)
{
    SampleRecord *record;
    *id = key_hash(profile, key);
    while ((record = idmap_get(&profile->index, *id)) && !has_key(record, key))
        ++*id;
    return record;
}

static SampleRecord *add(Arena *arena, SampleProfile *profile, Key key)
{
    uint64_t id;
    SampleRecord *record = find(profile, key, &id);
    if (record)
        return record;
    record = NEW(arena, SampleRecord);
    record->name = key.name;
    if (key.context.len > 0) {
        size_t bytes = key.context.len * sizeof(SampleFrame);
        record->context.items = memcpy(arena_alloc_raw(arena, bytes), key.context.items, bytes);
        record->context.len = key.context.len;
    }
    idmap_insert(arena, &profile->index, id, NULL)->value = record;
    vec_push(arena, &profile->records, record);
    return record;
}

static Key context_key(SampleContext context)
{
    return (Key){vec_last(&context)->name, context};
}

SampleRecord *sample_add_function(Arena *arena, SampleProfile *profile, SampleName name)
{
    return add(arena, profile, (Key){.name = name});
}

SampleRecord *sample_add_context(Arena *arena, SampleProfile *profile, SampleContext context)
{
    return add(arena, profile, context_key(context));
}

SampleRecord *sample_add_like(Arena *arena, SampleProfile *profile, const SampleRecord *model)
{
    return add(arena, profile, (Key){model->name, model->context});
}

SampleRecord *sample_find_function(const SampleProfile *profile, SampleName name)
{
    uint64_t id;
    return find(profile, (Key){.name = name}, &id);
}

SampleRecord *sample_find_context(const SampleProfile *profile, SampleContext context)
{
    uint64_t id;
    return find(profile, context_key(context), &id);
}

void sample_profile_settle(SampleProfile *profile)
{
    vec_each (record, &profile->records)
        sample_record_settle(*record);
}

void sample_profile_set_records(Arena *arena, SampleProfile *profile, SampleRecords records)
{
    profile->records = records;
    profile->index = (IdMap){0};
    vec_each (record, &records) {
        uint64_t id;
        find(profile, (Key){(*record)->name, (*record)->context}, &id);
        idmap_insert(arena, &profile->index, id, NULL)->value = *record;
    }
}

static int compare_for_output(const void *first, const void *second)
{
    const SampleRecord *a = *(SampleRecord *const *)first, *b = *(SampleRecord *const *)second;
    if (a->total != b->total)
        return ORDER_OF(b->total, a->total);
    int order = sample_context_compare(a->context, b->context);
    return order ? order : sample_name_compare(a->name, b->name);
}

SampleRecords sample_profile_records(Arena *arena, const SampleProfile *profile)
{
    SampleRecords copy = {0};
    vec_reserve(arena, &copy, profile->records.len);
    vec_each (record, &profile->records)
        copy.items[copy.len++] = *record;
    return copy;
}

SampleRecords sample_profile_sorted(Arena *arena, const SampleProfile *profile)
{
    SampleRecords sorted = sample_profile_records(arena, profile);
    vec_sort(&sorted, compare_for_output);
    return sorted;
}

StrList sample_profile_symbols(Arena *arena, const SampleProfile *profile)
{
    StrList symbols = {0};
    strlist_append(arena, &symbols, profile->symbols);
    vec_sort(&symbols, str_order);
    size_t kept = 0;
    vec_each (symbol, &symbols)
        if (kept == 0 || !str_eq(*symbol, symbols.items[kept - 1]))
            symbols.items[kept++] = *symbol;
    symbols.len = kept;
    return symbols;
}
