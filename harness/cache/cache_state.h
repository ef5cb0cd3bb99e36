/* The inside of a Cache, for the visits that tests pay it. */
#ifndef HARNESS_CACHE_CACHE_STATE_H
#define HARNESS_CACHE_CACHE_STATE_H
#include "harness/cache/cache.h"
#include "harness/cache/key.h"
#include "harness/cache/survey.h"
#include "harness/cache/territory.h"

typedef struct {
    Str folder;
    atomic_bool has_grown;
    atomic_int error; /* Of a write that failed. */
} Store;

/* Fixed while workers run, but for the survey and what the lock covers. */
struct Cache {
    const RunOptions *options;
    Str obstacle; /* Why nothing can be cached here; else empty. */
    Key key;
    Territory territory; /* The part that all tests share. */
    StrMap stores;       /* By folder. */
    IdMap suite_stores;  /* By the suite's index. */
    Survey survey;

    pthread_mutex_t lock; /* Over what follows. */
    Arena arena;
    StrMap paths; /* A set, so that each is held once. */
    IdMap inputs; /* By the test's index. */
};

/* NULL if the cache is not wanted for this test. */
Store *cache_store_of(const Cache *cache, const Test *test);
void cache_keep_inputs(Cache *cache, const Test *test, Facts facts, bool is_whole);
#endif
