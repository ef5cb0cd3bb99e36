/* --cache: skips a test that passed when nothing that it used has changed. This is the cache as a
 * session sees it; visit.h has one test's dealings with it. NULL stands for a cache that is off. */
#ifndef HARNESS_CACHE_CACHE_H
#define HARNESS_CACHE_CACHE_H
#include "harness/run/options.h"
#include "harness/run/scratch.h"

typedef struct Cache Cache;

/* Call before the workers start on `chosen`. Opens `*cache` if one of them is the first to want
 * it, and warns if it cannot be used. */
void cache_begin_run(Cache **cache, const RunOptions *options, const Scratch *scratch, Tests chosen,
                     Diag *diag);
/* Call once they have finished: brings the stores within their bound. */
void cache_end_run(Cache *cache, Diag *diag);
void cache_close(Cache *cache);

/* Call when a test of any format has really run, since it may have changed what others use. */
void cache_note_activity(Cache *cache);

/* For --cache-explain, says why a test of another format than RUN lines ran. */
Str cache_explain_other_format(const Cache *cache, const Test *test);

/* Real, absolute paths. */
typedef struct {
    bool is_whole;   /* Otherwise the test may have used more. */
    StrList files;   /* Read, run, passed through, or looked for in vain. */
    StrList folders; /* Listed. */
} CacheInputs;

/* What the test used when it last ran or was found in the cache. Only kept under --watch. Valid
 * until the test's next run. */
CacheInputs cache_inputs(const Cache *cache, const Test *test);
#endif
