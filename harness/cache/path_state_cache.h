/* The present state of the paths that stored passes depend on. Most tests share most of them, so
 * each is looked at once for as long as no test runs. Any thread may use this cache. */
#ifndef HARNESS_CACHE_PATH_STATE_CACHE_H
#define HARNESS_CACHE_PATH_STATE_CACHE_H
#include "harness/cache/fact.h"

#include <stdatomic.h>

typedef struct {
    Hasher hasher;
    atomic_uint_fast64_t era;
    pthread_mutex_t lock; /* Over what follows. */
    Arena arena;
    StrMap seen[FACT_KINDS]; /* By path. */
} PathStateCache;

#define PATH_STATE_CACHE_INITIALIZER \
    ((PathStateCache){HASHER_INITIALIZER, .lock = PTHREAD_MUTEX_INITIALIZER})

/* Forgets all, and frees the memory. Call while no other thread uses the cache. */
void path_state_cache_clear(PathStateCache *path_states);

/* Something has run that may have changed files, so each path is to be looked at anew. */
void path_state_cache_expire(PathStateCache *path_states);

/* The first of the facts that no longer holds, and in `now` its path's digest; NULL if all do. */
const Fact *path_state_cache_find_broken(PathStateCache *path_states, Facts facts, Digest *now);
#endif
