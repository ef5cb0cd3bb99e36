/* One run of a session's tests, from their choice to the exit status. It prints only its own
 * errors and notes; all else goes to the session's listeners. */
#ifndef HARNESS_RUN_RUN_H
#define HARNESS_RUN_RUN_H
#include "harness/formats/format.h"
#include "harness/run/result_table.h"
#include "harness/run/select.h"
#include "harness/run/session.h"

typedef struct {
    SelectOptions select;
    ExecOptions exec;
    uint32_t workers, repeat, max_failures;
    double max_time, time_box; /* Only the second may leave tests unfinished in a green run. */
    Str rerun_pattern;         /* Failures whose log has a match get one more run, on one worker. */
    bool strict, ignore_fail, allow_empty_runs, record_times, records_lit_times, gtest_sharding;
    bool shows_passing_logs, keeps_passing_logs; /* Whether a listener reads them, and when. */
    Str debug_command; /* `relit debug` with the flags that find the same tests. */
} RunOptions;

typedef struct {
    Session *session;
    const RunOptions *options;
    Arena arena;
    Diag diag;
    Tests chosen;
    FormatRun formats;
    ResultTable table;
    atomic_uint failures;
    RunOutcome outcome;
    bool is_rerunning, has_started, has_broken_down;
} Run;

/* Applies the options' filters to `candidates`, and runs what is left. The catalog's other tests
 * count as excluded. Call `run_finish` next; until then, results may be replaced in `table`. */
void run_tests(Run *run, Session *session, const RunOptions *options, AttemptHooks hooks,
               Tests candidates);
/* Publishes the results, and returns the exit status. */
int run_finish(Run *run);
#endif
