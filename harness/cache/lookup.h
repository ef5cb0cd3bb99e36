/* What the cache does for one test, on its worker's thread: a look-up and, after a miss, the
 * recording of its first attempt. */
#ifndef HARNESS_CACHE_LOOKUP_H
#define HARNESS_CACHE_LOOKUP_H
#include "harness/cache/cache.h"
#include "harness/cache/recorder.h"

typedef struct {
    Str folder;
    atomic_bool has_grown;
    atomic_int error; /* Of a write that failed. */
} Store;

/* Fixed while workers run, but for the recorder. */
typedef struct {
    AttemptHook hook;
    CacheOptions options;
    Arena *arena;
    StrMap stores;      /* By folder. */
    IdMap suite_stores; /* By the suite's index. */
    Recorder recorder;
} Cache;

/* The hook's `before` for a test that wants the cache, and its `after`. */
void *cache_look_up(Cache *cache, Store *store, HookCall *call);
bool cache_finish_recording(void *state, HookCall *call);
#endif
