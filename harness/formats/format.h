/* How the tests of one format are run. */
#ifndef HARNESS_FORMATS_FORMAT_H
#define HARNESS_FORMATS_FORMAT_H
#include "harness/exec/hook.h"
#include "harness/model/event.h"
#include "harness/suite/lit_bridge.h"
#include "harness/suite/tests_by_file.h"

/* What the formats know of a run. */
typedef struct {
    ExecOptions exec;
    Scratch *scratch;
    AttemptHooks hooks;
    LitBridge *bridge;
    const Catalog *catalog;
    TestsByFile *strict; /* NULL without --strict. */
    size_t test_count;
    uint32_t workers;
    bool shuffles, splits_programs, wants_passing_logs;
    bool repeats;
    Str debug_command;
    Listeners listeners;
    /* Takes a test's result, and copies what it keeps except the explanation. */
    void (*record)(void *sink, Worker *worker, const Test *test, Result result);
    void *sink;
} FormatRun;

typedef struct {
    /* How many of the first of `rest` to run as one batch. They are the last of `total` tests that
     * have the same format and program. NULL for one at a time. */
    size_t (*batch_size)(const FormatRun *run, Tests rest, size_t total);
    /* Records a result for each test that it gets to decide, and none for one that the run's end
     * cuts off. Uses the worker's `arena`. Returns false if the format itself broke down. */
    bool (*run)(const FormatRun *run, Worker *worker, Tests batch);
    bool has_own_workers; /* So it runs after the others. */
} Format;

extern const Format shell_format, googletest_format, python_format;

/* A result that starts now. */
static inline Result format_start_result(const Worker *worker, const Test *test)
{
    Result result = result_of(test, CODE_UNRESOLVED);
    result.started = worker_pool_now(worker->pool);
    result.worker = worker->index;
    result.attempts = result.allowed_attempts = 1;
    return result;
}
#endif
