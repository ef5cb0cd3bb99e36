#include "harness/cache/path_state_cache.h"

typedef struct {
    uint64_t era;
    Digest digest;
} Seen;

void path_state_cache_clear(PathStateCache *path_states)
{
    hasher_clear(&path_states->hasher);
    memset(path_states->seen, 0, sizeof path_states->seen);
    arena_free(&path_states->arena);
}

void path_state_cache_expire(PathStateCache *path_states)
{
    path_states->era++;
}

/* Call with the lock held, which is let go while the file system is asked. Returns false if the
 * state cannot be learnt. */
static bool find_digest(PathStateCache *path_states, const Fact *fact, Digest *digest)
{
    StrMap *by_path = &path_states->seen[fact->kind];
    uint64_t era = path_states->era;
    Seen *seen = strmap_get(by_path, fact->path);
    if (seen && seen->era == era) {
        *digest = seen->digest;
        return true;
    }
    if (!seen) {
        seen = NEW(&path_states->arena, Seen);
        seen->era = UINT64_MAX;
        strmap_insert(&path_states->arena, by_path, str_copy(&path_states->arena, fact->path), NULL)
            ->value = seen;
    }
    pthread_mutex_unlock(&path_states->lock);
    PathState state = fact_observe(&path_states->hasher, fact->kind, fact->path.ptr);
    pthread_mutex_lock(&path_states->lock);
    *digest = state.digest;
    if (!state.error)
        *seen = (Seen){era, state.digest};
    return !state.error;
}

const Fact *path_state_cache_find_broken(PathStateCache *path_states, Facts facts, Digest *now)
{
    const Fact *broken = NULL;
    pthread_mutex_lock(&path_states->lock);
    for (size_t i = 0; i < facts.len && !broken; i++)
        if (!find_digest(path_states, &facts.items[i], now) ||
            !digest_eq(*now, facts.items[i].digest))
            broken = &facts.items[i];
    pthread_mutex_unlock(&path_states->lock);
    return broken;
}
