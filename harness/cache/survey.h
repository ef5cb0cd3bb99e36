/* The present state of the paths that stored passes depend on. Most tests share most of them, so
 * each is looked at once for as long as no test runs. Any thread may use a survey. */
#ifndef HARNESS_CACHE_SURVEY_H
#define HARNESS_CACHE_SURVEY_H
#include "harness/cache/fact.h"

#include <stdatomic.h>

typedef struct {
    Hasher hasher;
    atomic_uint_fast64_t era;
    pthread_mutex_t lock; /* Over what follows. */
    Arena arena;
    StrMap seen[FACT_KINDS]; /* By path. */
} Survey;

#define SURVEY_INITIALIZER ((Survey){HASHER_INITIALIZER, .lock = PTHREAD_MUTEX_INITIALIZER})

/* Forgets all, and frees the memory. Call while no other thread uses the survey. */
void survey_clear(Survey *survey);

/* Something has run that may have changed files, so each path is to be looked at anew. */
void survey_expire(Survey *survey);

/* The first of the facts that no longer holds, and in `now` its path's digest; NULL if all do. */
const Fact *survey_find_broken(Survey *survey, Facts facts, Digest *now);
#endif
