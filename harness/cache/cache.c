#include "harness/cache/cache_state.h"

#include "base/file.h"
#include "base/path.h"
#include "harness/cache/probe.h"
#include "harness/cache/store.h"

enum { DEFAULT_MEGABYTES = 1024, MEGABYTE = 1 << 20 };

static bool is_wanted(const RunOptions *options, const Test *test)
{
    return !options->no_cache && !options->no_execute &&
           (options->cache || options->cache_explain || options->cache_dir.len > 0 ||
            test->config->cache);
}

static Str find_obstacle(Cache *cache)
{
    Str obstacle = probe_tracing(&cache->arena);
    if (obstacle.len > 0)
        return obstacle;
    int error = key_of_run(&cache->arena, &cache->survey.hasher, &cache->key);
    return error ? str_format(&cache->arena, "relit cannot read its own program or libraries: %s",
                              file_error(error))
                 : obstacle;
}

static Cache *open_cache(const RunOptions *options, const Scratch *scratch, Diag *diag)
{
    Arena first = {0};
    Cache *cache = NEW(&first, Cache);
    *cache = (Cache){options, .survey = SURVEY_INITIALIZER, .lock = PTHREAD_MUTEX_INITIALIZER,
                     .arena = first};
    cache->territory = (Territory){path_real(&cache->arena, scratch->temporary),
                                   path_real(&cache->arena, scratch->tmpdir), scratch->temporary};
    cache->obstacle = find_obstacle(cache);
    if (cache->obstacle.len > 0)
        diag_warning(diag, NULL, (Str){0},
                     "tracing is unavailable, so the cache is off and every test runs: %s",
                     cache->obstacle.ptr);
    return cache;
}

static Store *find_store(Cache *cache, const Suite *suite)
{
    Arena *arena = &cache->arena;
    Str chosen = cache->options->cache_dir;
    Str folder = chosen.len > 0 ? path_join(arena, path_current(arena), chosen)
                                : path_join(arena, suite->exec_root, STR(CACHE_FOLDER_NAME));
    StrEntry *entry = strmap_insert(arena, &cache->stores, folder, NULL);
    if (!entry->value) {
        Store *store = entry->value = NEW(arena, Store);
        store->folder = folder;
    }
    return entry->value;
}

void cache_begin_run(Cache **opened, const RunOptions *options, const Scratch *scratch,
                     Tests chosen, Diag *diag)
{
    vec_each (test, &chosen) {
        if (!is_wanted(options, *test))
            continue;
        Cache *cache = *opened = *opened ? *opened : open_cache(options, scratch, diag);
        const Suite *suite = (*test)->config->suite;
        IdEntry *entry = idmap_insert(&cache->arena, &cache->suite_stores, suite->index, NULL);
        if (!entry->value)
            entry->value = find_store(cache, suite);
    }
    if (!*opened || (*opened)->obstacle.len > 0)
        return;
    vec_each (entry, &(*opened)->stores) {
        Store *store = entry->value;
        store->error = store_prepare(store->folder);
    }
}

Store *cache_store_of(const Cache *cache, const Test *test)
{
    return cache && is_wanted(cache->options, test)
               ? idmap_get(&cache->suite_stores, test->config->suite->index)
               : NULL;
}

void cache_end_run(Cache *cache, Diag *diag)
{
    if (!cache)
        return;
    uint64_t given = cache->options->cache_megabytes;
    uint64_t megabytes = given ? MIN_OF(given, UINT64_MAX / MEGABYTE) : DEFAULT_MEGABYTES;
    vec_each (entry, &cache->stores) {
        Store *store = entry->value;
        if (store->error)
            diag_warning(diag, NULL, (Str){0}, "cannot write to the cache in '%.*s': %s",
                         STR_ARG(store->folder), file_error(store->error));
        if (atomic_exchange(&store->has_grown, false) || given)
            store_trim(store->folder, megabytes * MEGABYTE);
    }
    survey_clear(&cache->survey);
}

void cache_close(Cache *cache)
{
    if (!cache)
        return;
    survey_clear(&cache->survey);
    Arena arena = cache->arena;
    arena_free(&arena);
}

void cache_note_activity(Cache *cache)
{
    if (cache)
        survey_expire(&cache->survey);
}

static Str intern(Cache *cache, Str path)
{
    const StrEntry *entry = strmap_find(&cache->paths, path);
    if (!entry)
        entry = strmap_insert(&cache->arena, &cache->paths, str_copy(&cache->arena, path), NULL);
    return entry->key;
}

void cache_keep_inputs(Cache *cache, const Test *test, Facts facts, bool is_whole)
{
    if (!cache->options->watch)
        return;
    pthread_mutex_lock(&cache->lock);
    IdEntry *entry = idmap_insert(&cache->arena, &cache->inputs, test->index, NULL);
    if (!entry->value)
        entry->value = NEW(&cache->arena, CacheInputs);
    CacheInputs *inputs = entry->value;
    inputs->is_whole = is_whole;
    inputs->files.len = inputs->folders.len = 0;
    vec_each (fact, &facts) {
        StrList *list = fact->kind == FACT_LISTING ? &inputs->folders : &inputs->files;
        vec_push(&cache->arena, list, intern(cache, fact->path));
    }
    pthread_mutex_unlock(&cache->lock);
}

CacheInputs cache_inputs(const Cache *cache, const Test *test)
{
    const CacheInputs *inputs = cache ? idmap_get(&cache->inputs, test->index) : NULL;
    return inputs ? *inputs : (CacheInputs){0};
}
