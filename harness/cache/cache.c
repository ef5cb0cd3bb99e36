#include "harness/cache/cache.h"

#include "base/path.h"
#include "harness/cache/lookup.h"
#include "harness/cache/store.h"

enum { DEFAULT_MEGABYTES = 1024, MEGABYTE = 1 << 20 };

static bool is_wanted(const CacheOptions *options, const Test *test)
{
    return !options->is_off &&
           (options->is_on || options->explains || options->folder.len > 0 || test->config->cache);
}

static Store *find_store(Cache *cache, const Suite *suite)
{
    Arena *arena = cache->arena;
    Str chosen = cache->options.folder;
    Str folder = chosen.len > 0 ? path_join(arena, path_current(arena), chosen)
                                : path_join(arena, suite->state_root, STR(CACHE_FOLDER_NAME));
    StrEntry *entry = strmap_insert(arena, &cache->stores, folder, NULL);
    if (!entry->value) {
        Store *store = entry->value = NEW(arena, Store);
        store->folder = folder;
        store->error = cache->recorder.obstacle.len ? 0 : store_prepare(folder);
    }
    return entry->value;
}

static bool begin_run(AttemptHook *hook, const Scratch *scratch, Tests chosen, uint32_t workers,
                      Diag *diag)
{
    (void)workers;
    Cache *cache = (Cache *)hook;
    vec_each (test, &chosen) {
        if (!is_wanted(&cache->options, *test))
            continue;
        if (cache->stores.len == 0)
            recorder_open(&cache->recorder, cache->arena, scratch);
        const Suite *suite = (*test)->config->suite;
        IdEntry *entry = idmap_insert(cache->arena, &cache->suite_stores, suite->index, NULL);
        if (!entry->value)
            entry->value = find_store(cache, suite);
    }
    if (cache->recorder.obstacle.len > 0)
        diag_warning(diag, NULL, (Str){0},
                     "tracing is unavailable, so the cache is off and every test runs: %s",
                     cache->recorder.obstacle.ptr);
    return cache->stores.len > 0;
}

static void *before(AttemptHook *hook, HookCall *call)
{
    Cache *cache = (Cache *)hook;
    const Test *test = call->attempt->test;
    return is_wanted(&cache->options, test)
               ? cache_look_up(cache, idmap_get(&cache->suite_stores, test->config->suite->index),
                               call)
               : NULL;
}

static void on_result(AttemptHook *hook, const Test *test, Result *result)
{
    Cache *cache = (Cache *)hook;
    /* A test that has really run may have changed what others use. */
    if (code_was_run(result->code) && !result->cached)
        path_state_cache_expire(&cache->recorder.path_states);
    if (cache->options.explains && test->config->format != FORMAT_SHELL && result->remarks.len == 0)
        result->remarks = STR("cache: ran because only tests with RUN lines are cached\n");
}

static void leave_worker(AttemptHook *hook, const Worker *worker)
{
    recorder_leave_worker(&((Cache *)hook)->recorder, worker);
}

static void end_run(AttemptHook *hook, Diag *diag)
{
    Cache *cache = (Cache *)hook;
    uint64_t given = cache->options.megabytes;
    uint64_t megabytes = given ? MIN_OF(given, UINT64_MAX / MEGABYTE) : DEFAULT_MEGABYTES;
    vec_each (entry, &cache->stores) {
        Store *store = entry->value;
        if (store->error)
            diag_warning(diag, NULL, (Str){0}, "cannot write to the cache in '%.*s': %s",
                         STR_ARG(store->folder), file_error(store->error));
        if (store->has_grown || given)
            store_trim(store->folder, megabytes * MEGABYTE);
    }
    recorder_close(&cache->recorder);
}

AttemptHook *cache_hook_new(Arena *arena, CacheOptions options)
{
    Cache *cache = NEW(arena, Cache);
    *cache = (Cache){{"the cache's tracing", "it", begin_run, before, cache_finish_recording,
                      on_result, leave_worker, end_run},
                     options,
                     arena};
    return &cache->hook;
}
