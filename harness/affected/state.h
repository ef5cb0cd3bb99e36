/* The inside of the hook, for its two halves: the choice of tests, and their recording. */
#ifndef HARNESS_AFFECTED_STATE_H
#define HARNESS_AFFECTED_STATE_H
#include "harness/affected/affected.h"
#include "harness/affected/coverage.h"

/* Only the thread that is judging or running the test may use this. */
typedef struct {
    Store *store;
    Str reason;      /* Why it runs. */
    Str record;      /* In its worker's arena, from its attempt until its result. */
    bool has_failed; /* In an earlier round of --repeat. */
} TestState;

typedef struct {
    AttemptHook hook;
    AffectedOptions options;
    Arena *arena;
    uint32_t workers;
    Recorder recorder;
    Programs programs;
    Str audit_library; /* Empty if functions cannot be recorded here. */
    StrMap stores;     /* By folder. */
    TestState *tests;  /* By the test's index. */
    Coverage *coverages[WORKER_POOL_MAX];
} Affected;

Str affected_record_path(Arena *arena, const Affected *affected, const Test *test);

/* The hook's `narrow`. */
void affected_choose(AttemptHook *hook, Scratch *scratch, Tests chosen, Result *results,
                     Diag *diag);
#endif
