#include "harness/cache/lookup.h"

#include "base/file.h"
#include "base/text.h"
#include "harness/cache/store.h"

#include <errno.h>
#include <unistd.h>

#define RAN "cache: ran because "
#define NOT_STORED "cache: not stored because "

typedef struct {
    Cache *cache;
    Store *store;
    HookCall *call;
    Arena *arena;
    const Attempt *attempt;
    Str entry_path;
    Key key;
    StrList older; /* The entry's passes. */
    RecordedAttempt recorded;
} CacheLookup;

static void list_used_files(const CacheLookup *lookup, Facts facts)
{
    if (lookup->cache->options.lists_used_files)
        recorder_list_used_files(&lookup->cache->recorder, facts, lookup->call->result);
}

static void explain(const CacheLookup *lookup, const char *start, Str reason)
{
    if (!lookup->cache->options.explains)
        return;
    buf_add_c(lookup->call->remarks, start);
    text_add_one_line(lookup->call->remarks, reason);
    buf_add_byte(lookup->call->remarks, '\n');
}

/* Why the test is neither looked up nor recorded; empty if it is. */
static Str find_exemption(const CacheLookup *lookup)
{
    if (lookup->cache->recorder.obstacle.len > 0)
        return STR("tracing is unavailable");
    if (lookup->cache->options.is_repeating)
        return STR("--repeat runs every test");
    return lookup->attempt->expected_to_fail ? STR("it is expected to fail") : (Str){0};
}

static Str find_objection(const CacheLookup *lookup, const Pass *pass)
{
    bool is_warm = process_group_has_launcher(lookup->call->worker->processes);
    return recorder_find_objection(&lookup->cache->recorder, lookup->arena, lookup->attempt,
                                   lookup->key, is_warm, pass)
        .reason;
}

/* Returns why none of the stored passes will do, going by the newest; empty for a hit. */
static Str search_entry(CacheLookup *lookup)
{
    const Str unreadable = STR("its entry in the cache is damaged or of another version");
    Arena *arena = lookup->arena;
    Str bytes, first_objection = {0};
    int error = store_read(arena, lookup->entry_path, &bytes);
    if (error == ENOENT || error == ENOTDIR)
        return STR("no pass is stored");
    if (error || !entry_split(arena, bytes, &lookup->older))
        return unreadable;
    vec_each (encoded, &lookup->older) {
        Pass pass;
        Str objection =
            entry_decode_pass(arena, *encoded, &pass) ? find_objection(lookup, &pass) : unreadable;
        if (objection.len == 0) {
            list_used_files(lookup, pass.facts);
            return objection;
        }
        first_objection = first_objection.len > 0 ? first_objection : objection;
    }
    return first_objection;
}

void *cache_look_up(Cache *cache, Store *store, HookCall *call)
{
    Arena *arena = &call->worker->arena;
    Attempt *attempt = call->attempt;
    CacheLookup *lookup = NEW(arena, CacheLookup);
    *lookup = (CacheLookup){
        cache, store,   call,
        arena, attempt, store_path(arena, store->folder, recorder_identify(attempt->test))};
    Str reason = find_exemption(lookup);
    if (reason.len > 0) {
        explain(lookup, RAN, reason);
        return lookup;
    }
    lookup->key = recorder_key(&cache->recorder, arena, attempt);
    reason = search_entry(lookup);
    if (reason.len > 0) {
        explain(lookup, RAN, reason);
        int error = recorder_begin(&cache->recorder, call, NULL, &lookup->recorded);
        if (error)
            explain(lookup, NOT_STORED "it could not be traced: ", str_from(file_error(error)));
        return lookup;
    }
    call->result->cached = true;
    attempt->code = CODE_PASS;
    attempt->reason = STR("Not run: it passed before, and nothing that it used has changed.\n");
    return NULL;
}

static void store_pass(CacheLookup *lookup, const Pass *pass)
{
    int error = store_write(lookup->entry_path, entry_encode(lookup->arena, pass, lookup->older));
    lookup->store->has_grown = true;
    if (error) {
        lookup->store->error = error;
        explain(lookup, NOT_STORED "the cache cannot be written: ", str_from(file_error(error)));
    }
}

bool cache_finish_recording(void *state, HookCall *call)
{
    CacheLookup *lookup = state;
    const Attempt *attempt = call->attempt;
    const Recording *recording = &lookup->recorded.recording;
    /* --repeat has just shown that a stored pass proves little. */
    if (lookup->cache->options.is_repeating && code_is_failure(attempt->code) &&
        !attempt->expected_to_fail)
        unlink(lookup->entry_path.ptr);
    if (!lookup->recorded.tracer)
        return false;
    Pass pass = recorder_stop(&lookup->recorded, lookup->key);
    list_used_files(lookup, pass.facts);
    if (attempt->code == CODE_PASS && recording->obstacle.len == 0)
        store_pass(lookup, &pass);
    else if (attempt->code == CODE_PASS || recording->is_skewed)
        explain(lookup, NOT_STORED, recording->obstacle);
    return recorder_finish(&lookup->recorded);
}
