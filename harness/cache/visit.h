/* One test's dealings with the cache, on its worker's thread: a look-up and, after a miss, the
 * recording of its first attempt. */
#ifndef HARNESS_CACHE_VISIT_H
#define HARNESS_CACHE_VISIT_H
#include "harness/cache/cache_state.h"
#include "harness/cache/recording.h"

typedef struct {
    /* The caller sets these, and zeroes the rest. */
    Cache *cache; /* May be NULL. */
    Worker *worker;
    const Attempt *attempt; /* Prepared. */
    bool accepts_warm;      /* A pass that warm tools gave will do. */
    Buf *remarks;           /* Gets the lines of --cache-explain. */

    Store *store;
    Str entry_path;
    Key key;
    StrList older; /* The entry's passes. */
    bool wants_recording, is_recording;
    Recording recording;
    double started;
} CacheVisit;

/* Whether the test passed before, and nothing that it used has changed. */
bool cache_look_up(CacheVisit *visit);

/* After a miss, call these around the attempt. The observer may be NULL. */
const FsObserver *cache_start_recording(CacheVisit *visit);
/* Stores a clean pass. Returns true if the verdict may be the tracing's doing, so that the attempt
 * has to be made again without it. */
bool cache_finish_recording(CacheVisit *visit);
#endif
