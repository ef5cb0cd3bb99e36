#include "matcher/memprof/merge.h"

#include "base/saturate.h"

typedef struct {
    Arena *arena;
    MemprofProfile result;
    StrMap seen; /* Everything in the result that must not come twice; see `seen_entry`. */
} Merger;

typedef enum { CALL_SITE, CALLEE, DATA_RECORD, DATA_LOCATION, COLD_DATUM } ItemKind;

/* The entry of the item that two numbers and a name identify. Its `number` starts as 0. */
static StrEntry *seen_entry(Merger *merger, ItemKind kind, uint64_t first, uint64_t second,
                            Str name)
{
    uint64_t numbers[] = {kind, first, second};
    Str key = str_concat(merger->arena, (Str){(const char *)numbers, sizeof numbers}, name);
    return strmap_insert(merger->arena, &merger->seen, key, NULL);
}

static bool is_first(Merger *merger, ItemKind kind, uint64_t first, uint64_t second, Str name)
{
    return seen_entry(merger, kind, first, second, name)->number++ == 0;
}

/* `earlier` is how many call sites the record had before this input. */
static void add_call_site(Merger *merger, MemprofRecord *record, const MemprofCallSite *site,
                          size_t earlier)
{
    uint64_t id = memprof_stack_id(site->stack);
    StrEntry *entry = seen_entry(merger, CALL_SITE, record->guid, id, (Str){0});
    bool is_known = entry->number > 0 && entry->number <= earlier;
    if (!is_known) {
        vec_push(merger->arena, &record->call_sites, (MemprofCallSite){site->stack});
        entry->number = record->call_sites.len;
    }
    MemprofIds *callees = &record->call_sites.items[entry->number - 1].callees;
    vec_each (callee, &site->callees) {
        Str name = {(const char *)callee, sizeof *callee};
        if (is_first(merger, CALLEE, record->guid, id, name) || !is_known)
            vec_push(merger->arena, callees, *callee);
    }
}

static void add_record(Merger *merger, const MemprofRecord *added)
{
    IdEntry *entry = idmap_insert(merger->arena, &merger->result.records, added->guid, NULL);
    if (!entry->value)
        entry->value = NEW(merger->arena, MemprofRecord);
    MemprofRecord *record = entry->value;
    record->guid = added->guid;
    vec_each (context, &added->contexts)
        vec_push(merger->arena, &record->contexts, *context);
    size_t earlier = record->call_sites.len;
    vec_each (site, &added->call_sites)
        add_call_site(merger, record, site, earlier);
}

static void add_data_record(Merger *merger, const MemprofDataRecord *added)
{
    MemprofData *data = &merger->result.data;
    StrEntry *entry = seen_entry(merger, DATA_RECORD, added->hash, 0, added->symbol);
    if (entry->number == 0) {
        vec_push(merger->arena, &data->records, (MemprofDataRecord){added->symbol, added->hash});
        entry->number = data->records.len;
    }
    uint64_t place = entry->number;
    MemprofDataRecord *record = &data->records.items[place - 1];
    saturate_add(&record->count, added->count);
    vec_each (location, &added->locations) {
        if (is_first(merger, DATA_LOCATION, place, location->line, location->file))
            vec_push(merger->arena, &record->locations, *location);
    }
}

static void add_data(Merger *merger, const MemprofData *added)
{
    vec_each (record, &added->records)
        add_data_record(merger, record);
    vec_each (symbol, &added->cold_symbols) {
        if (is_first(merger, COLD_DATUM, 0, 0, *symbol))
            vec_push(merger->arena, &merger->result.data.cold_symbols, *symbol);
    }
    vec_each (hash, &added->cold_hashes) {
        if (is_first(merger, COLD_DATUM, *hash, 0, (Str){0}))
            vec_push(merger->arena, &merger->result.data.cold_hashes, *hash);
    }
}

MemprofProfile memprof_unite(Arena *arena, const MemprofProfile *inputs, size_t count)
{
    Merger merger = {arena};
    for (const MemprofProfile *input = inputs; input < inputs + count; input++) {
        vec_each (entry, &input->records)
            add_record(&merger, entry->value);
        add_data(&merger, &input->data);
        merger.result.schema |= input->schema;
        merger.result.version = MAX_OF(merger.result.version, input->version);
    }
    return merger.result;
}
