#include "harness/cache/lookup.h"

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "harness/cache/entry.h"
#include "harness/cache/store.h"

#include <errno.h>
#include <unistd.h>

#define RAN "cache: ran because "
#define NOT_STORED "cache: not stored because "

static const double microseconds_per_second = 1e6;

typedef struct {
    Cache *cache;
    Store *store;
    HookCall *call;
    Arena *arena;
    const Attempt *attempt;
    Str entry_path;
    Key key;
    StrList older;  /* The entry's passes. */
    Tracer *tracer; /* NULL unless the attempt is being recorded. */
    Recording recording;
    double started;
} CacheLookup;

static void list_used_files(const CacheLookup *lookup, Facts facts)
{
    Cache *cache = lookup->cache;
    if (!cache->options.lists_used_files)
        return;
    pthread_mutex_lock(&cache->lock);
    vec_each (fact, &facts) {
        const StrEntry *entry = strmap_find(&cache->used_files, fact->path);
        if (!entry)
            entry = strmap_insert(cache->arena, &cache->used_files,
                                  str_copy(cache->arena, fact->path), NULL);
        if (fact->kind != FACT_LISTING)
            vec_push(cache->arena, &lookup->call->result->used_files, entry->key);
    }
    pthread_mutex_unlock(&cache->lock);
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
    if (lookup->cache->obstacle.len > 0)
        return STR("tracing is unavailable");
    if (lookup->cache->options.is_repeating)
        return STR("--repeat runs every test");
    return lookup->attempt->expected_to_fail ? STR("it is expected to fail") : (Str){0};
}

static Str describe_change(Arena *arena, const Fact *fact, Digest now)
{
    const char *format = fact_is_absence(now)            ? "'%s' is gone"
                         : fact_is_absence(fact->digest) ? "'%s' has appeared"
                         : fact->kind == FACT_LISTING    ? "the names in '%s' changed"
                                                         : "'%s' changed";
    return str_format(arena, format, fact->path.ptr);
}

/* Why this pass does not stand for a run now; empty if it does. */
static Str find_objection(const CacheLookup *lookup, const Pass *pass)
{
    Arena *arena = lookup->arena;
    Str difference = key_difference(arena, pass->key, lookup->key);
    if (difference.len > 0)
        return difference;
    if (pass->was_warm && !process_group_has_launcher(lookup->call->worker->processes))
        return STR("it passed with warm tools, which are now off");
    double timeout = lookup->attempt->test->config->timeout;
    if (timeout > 0 && (double)pass->microseconds / microseconds_per_second >= timeout)
        return STR("its pass took longer than the timeout now allows");
    /* A run would find this folder made, though a fresh checkout does not have it. */
    if (!file_is_folder(lookup->attempt->output_folder) &&
        file_make_folders(lookup->attempt->output_folder) == 0)
        path_state_cache_expire(&lookup->cache->path_states);
    Digest now;
    const Fact *broken =
        path_state_cache_find_broken(&lookup->cache->path_states, pass->facts, &now);
    return broken ? describe_change(arena, broken, now) : (Str){0};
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

static Digest identify(const Test *test)
{
    return digest_join(digest_join(digest_of(test->name), digest_of(test->file)),
                       digest_of(test->config->suite->exec_root));
}

static ScratchPaths find_scratch_paths(const CacheLookup *lookup)
{
    Arena *arena = lookup->arena;
    const Attempt *attempt = lookup->attempt;
    Str name = path_name(attempt->test->path);
    ScratchPaths scratch_paths = lookup->cache->scratch_paths;
    scratch_paths.output_folder = path_real(arena, attempt->output_folder);
    scratch_paths.own_prefix = str_concat(arena, name, STR(".tmp"));
    if (attempt->test->config->uses_bash)
        scratch_paths.script_name = str_concat(arena, name, STR(".script"));
    scratch_paths.clears_shared = attempt_finds_shared_part_empty(attempt);
    return scratch_paths;
}

static void start_recording(CacheLookup *lookup)
{
    Worker *worker = lookup->call->worker;
    Tracer **tracer = &lookup->cache->tracers[worker->index];
    int error = *tracer ? 0 : tracer_open(&worker->kept, worker->processes, tracer);
    if (error) {
        explain(lookup, NOT_STORED "it could not be traced: ", str_from(file_error(error)));
        return;
    }
    lookup->recording = (Recording){.hasher = &lookup->cache->path_states.hasher,
                                    .scratch_paths = find_scratch_paths(lookup)};
    lookup->tracer = *tracer;
    lookup->started = worker_pool_now(worker->pool);
    lookup->call->mode.observer = tracer_begin(*tracer, &lookup->recording);
}

void *cache_look_up(Cache *cache, Store *store, HookCall *call)
{
    Arena *arena = &call->worker->arena;
    Attempt *attempt = call->attempt;
    CacheLookup *lookup = NEW(arena, CacheLookup);
    *lookup =
        (CacheLookup){cache, store,   call,
                      arena, attempt, store_path(arena, store->folder, identify(attempt->test))};
    Str reason = find_exemption(lookup);
    if (reason.len > 0) {
        explain(lookup, RAN, reason);
        return lookup;
    }
    lookup->key = key_of_test(arena, cache->key, attempt, cache->scratch_paths.temporary_alias);
    reason = search_entry(lookup);
    if (reason.len > 0) {
        explain(lookup, RAN, reason);
        start_recording(lookup);
        return lookup;
    }
    call->result->cached = true;
    attempt->code = CODE_PASS;
    attempt->reason = STR("Not run: it passed before, and nothing that it used has changed.\n");
    return NULL;
}

static void store_pass(CacheLookup *lookup, Facts facts)
{
    Arena *arena = lookup->arena;
    Recording *recording = &lookup->recording;
    double seconds = worker_pool_now(lookup->call->worker->pool) - lookup->started;
    if (lookup->attempt->shell.leaked.len > 0)
        recording_refuse(recording, "it left a process running");
    recording_verify(recording);
    if (recording->obstacle.len > 0) {
        explain(lookup, NOT_STORED, recording->obstacle);
        return;
    }
    Pass pass = {lookup->key, facts, (uint64_t)(seconds * microseconds_per_second),
                 recording->used_server};
    int error = store_write(lookup->entry_path, entry_encode(arena, &pass, lookup->older));
    lookup->store->has_grown = true;
    if (error) {
        lookup->store->error = error;
        explain(lookup, NOT_STORED "the cache cannot be written: ", str_from(file_error(error)));
    }
}

/* A test that would find its own traces on a second run might pass for that reason alone. */
static bool needs_second_run(const CacheLookup *lookup)
{
    ResultCode code = lookup->attempt->code;
    return code != CODE_SKIPPED &&
           (lookup->recording.is_skewed ||
            (code != CODE_PASS && !recording_feeds_back(&lookup->recording)));
}

bool cache_finish_recording(void *state, HookCall *call)
{
    CacheLookup *lookup = state;
    const Attempt *attempt = call->attempt;
    Recording *recording = &lookup->recording;
    /* --repeat has just shown that a stored pass proves little. */
    if (lookup->cache->options.is_repeating && code_is_failure(attempt->code) &&
        !attempt->expected_to_fail)
        unlink(lookup->entry_path.ptr);
    if (!lookup->tracer)
        return false;
    tracer_end(lookup->tracer);
    Facts facts = recording_facts(lookup->arena, recording);
    list_used_files(lookup, facts);
    if (attempt->code == CODE_PASS)
        store_pass(lookup, facts);
    else if (recording->is_skewed)
        explain(lookup, NOT_STORED, recording->obstacle);
    bool is_doubtful = needs_second_run(lookup);
    if (is_doubtful)
        scratch_paths_clear_claims(&recording->scratch_paths);
    recording_free(recording);
    return is_doubtful;
}
