/* Records which files the tests of one run use, and judges whether a recorded pass still stands.
 * A run has one recorder at most, as a program can be traced only once. */
#ifndef HARNESS_CACHE_RECORDER_H
#define HARNESS_CACHE_RECORDER_H
#include "harness/cache/entry.h"
#include "harness/cache/path_state_cache.h"
#include "harness/cache/tracer.h"
#include "harness/exec/hook.h"

/* Fixed while workers run, but for `path_states`, the tracers, and what the lock covers. */
typedef struct {
    Str obstacle; /* Why nothing can be recorded here; else empty. */
    Key key;
    ScratchPaths scratch_paths; /* The part that all tests share. */
    PathStateCache path_states;
    Tracer *tracers[WORKER_POOL_MAX];

    pthread_mutex_t lock; /* Over what follows. */
    Arena *arena;
    StrMap used_files; /* A set, so that each is held once. */
} Recorder;

/* Call these two while no worker runs. Only the recorder may use `arena` while they do. */
void recorder_open(Recorder *recorder, Arena *arena, const Scratch *scratch);
void recorder_close(Recorder *recorder);
void recorder_leave_worker(Recorder *recorder, const Worker *worker);

/* What names the test's entry in a store. */
Digest recorder_identify(const Test *test);
Key recorder_key(const Recorder *recorder, Arena *arena, const Attempt *attempt);

typedef struct {
    Str reason;         /* Empty if there is no objection. */
    const Fact *broken; /* If that is the reason. */
} Objection;

/* Why the pass does not stand for a run of the prepared attempt now. Any thread may call this. */
Objection recorder_find_objection(Recorder *recorder, Arena *arena, const Attempt *attempt, Key key,
                                  bool is_warm, const Pass *pass);
/* Fills in the result's `used_files`. Any thread may call this. */
void recorder_list_used_files(Recorder *recorder, Facts facts, Result *result);

/* On the worker's thread. */
typedef struct {
    HookCall *call;
    Tracer *tracer; /* NULL unless the attempt is being recorded. */
    Recording recording;
    double started;
} RecordedAttempt;

/* From a hook's `before`. Returns 0 or an errno value. `client` may be NULL, and is the same for
 * all of a worker's tests. */
int recorder_begin(Recorder *recorder, HookCall *call, const TracerClient *client,
                   RecordedAttempt *recorded);
/* From the hook's `after`. A pass may be stored unless the recording then has an obstacle. The
 * result borrows from the recording. */
Pass recorder_stop(RecordedAttempt *recorded, Key key);
/* Frees the recording, and returns what `after` should. */
bool recorder_finish(RecordedAttempt *recorded);
#endif
