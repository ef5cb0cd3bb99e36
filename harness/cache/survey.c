#include "harness/cache/survey.h"

typedef struct {
    uint64_t era;
    Digest digest;
} Seen;

void survey_clear(Survey *survey)
{
    hasher_clear(&survey->hasher);
    memset(survey->seen, 0, sizeof survey->seen);
    arena_free(&survey->arena);
}

void survey_expire(Survey *survey)
{
    survey->era++;
}

/* Call with the lock held, which is let go while the file system is asked. Returns false if the
 * state cannot be learnt. */
static bool find_digest(Survey *survey, const Fact *fact, Digest *digest)
{
    StrMap *by_path = &survey->seen[fact->kind];
    uint64_t era = survey->era;
    Seen *seen = strmap_get(by_path, fact->path);
    if (seen && seen->era == era) {
        *digest = seen->digest;
        return true;
    }
    if (!seen) {
        seen = NEW(&survey->arena, Seen);
        seen->era = UINT64_MAX;
        strmap_insert(&survey->arena, by_path, str_copy(&survey->arena, fact->path), NULL)->value =
            seen;
    }
    pthread_mutex_unlock(&survey->lock);
    Sighting sighting = fact_observe(&survey->hasher, fact->kind, fact->path.ptr);
    pthread_mutex_lock(&survey->lock);
    *digest = sighting.digest;
    if (!sighting.error)
        *seen = (Seen){era, sighting.digest};
    return !sighting.error;
}

const Fact *survey_find_broken(Survey *survey, Facts facts, Digest *now)
{
    const Fact *broken = NULL;
    pthread_mutex_lock(&survey->lock);
    for (size_t i = 0; i < facts.len && !broken; i++)
        if (!find_digest(survey, &facts.items[i], now) || !digest_eq(*now, facts.items[i].digest))
            broken = &facts.items[i];
    pthread_mutex_unlock(&survey->lock);
    return broken;
}
