/* One test's dealings with the cache, on its worker's thread: a look-up and, after a miss, the
 * recording of its first attempt. */
#ifndef HARNESS_CACHE_LOOKUP_H
#define HARNESS_CACHE_LOOKUP_H
#include "harness/cache/cache.h"
#include "harness/cache/key.h"
#include "harness/cache/path_state_cache.h"
#include "harness/cache/tracer.h"

typedef struct {
    Str folder;
    atomic_bool has_grown;
    atomic_int error; /* Of a write that failed. */
} Store;

/* Fixed while workers run, but for `path_states`, the tracers, and what the lock covers. */
typedef struct {
    AttemptHook hook;
    CacheOptions options;
    Str obstacle; /* Why nothing can be cached here; else empty. */
    Key key;
    ScratchPaths scratch_paths; /* The part that all tests share. */
    StrMap stores;              /* By folder. */
    IdMap suite_stores;         /* By the suite's index. */
    PathStateCache path_states;
    Tracer *tracers[WORKER_POOL_MAX];

    pthread_mutex_t lock; /* Over what follows. */
    Arena *arena;
    StrMap used_files; /* A set, so that each is held once. */
} Cache;

/* The hook's `before` for a test that wants the cache, and its `after`. */
void *cache_look_up(Cache *cache, Store *store, HookCall *call);
bool cache_finish_recording(void *state, HookCall *call);
#endif
