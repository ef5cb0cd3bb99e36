/* One use of relit on a set of paths: the tests that were found, with the workers and the scratch
 * space to run them. */
#ifndef HARNESS_RUN_SESSION_H
#define HARNESS_RUN_SESSION_H
#include "harness/exec/scratch.h"
#include "harness/model/event.h"
#include "harness/suite/lit_bridge.h"
#include "harness/suite/tests_by_file.h"

typedef struct {
    const DiscoverOptions *options;
    Listeners listeners;
    Arena arena;
    WorkerPool pool;
    Scratch scratch;
    LitBridge bridge;
    Catalog catalog;
    TestsByFile tests_by_file;
    bool has_damaged_timings;
} Session;

/* Discovers the tests and prints any problem. Returns 0, or the status to exit with. Call
 * `session_close` either way; until then, interrupts are held and noted in `pool.signal`. */
int session_open(Session *session, const DiscoverOptions *options, Listeners listeners);
void session_close(Session *session);

/* Reserves the Output folders of the tests, before any of them runs. */
bool session_claim_scratch(Session *session, Tests tests, Diag *diag);

/* Calls `task` on up to `count` workers. Returns false if they could not start or were stopped. */
bool session_run_task(Session *session, size_t count, WorkerTask *task, void *context, Diag *diag);
#endif
