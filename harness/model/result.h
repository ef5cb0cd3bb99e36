/* What became of a test: all that the display and the reports read. */
#ifndef HARNESS_MODEL_RESULT_H
#define HARNESS_MODEL_RESULT_H
#include "harness/model/explanation.h"
#include "harness/model/test.h"

enum { EXIT_TESTS_FAILED = 1, EXIT_TROUBLE = 2 };

/* In the order of the summary. */
typedef enum {
    CODE_EXCLUDED,
    CODE_SKIPPED,
    CODE_UNSUPPORTED,
    CODE_PASS,
    CODE_FLAKYPASS,
    CODE_XFAIL,
    CODE_UNRESOLVED,
    CODE_TIMEOUT,
    CODE_FAIL,
    CODE_XPASS,
    CODE_COUNT,
} ResultCode;

/* "FLAKYPASS" and "Passed With Retry". */
const char *code_name(ResultCode code);
const char *code_label(ResultCode code);
bool code_from_name(Str name, ResultCode *code);
/* Turns PASS into XPASS and FAIL into XFAIL. */
ResultCode code_when_expected_to_fail(ResultCode code);

static inline bool code_is_failure(ResultCode code)
{
    return code >= CODE_UNRESOLVED;
}

/* Whether the test was started, or found unable to start. */
static inline bool code_was_run(ResultCode code)
{
    return code >= CODE_PASS;
}

typedef struct {
    Str name;        /* "SUITE :: path" */
    Str suite, path; /* Its two parts. */
    Str file;
    ResultCode code;
    bool finished; /* False if it was never decided: excluded, or cut off by the run's end. */
    bool cached;
    bool is_unaffected;      /* Excluded, since no change can have reached it. */
    double started, seconds; /* `started` counts from the start of the run. */
    uint32_t worker;         /* From 0. */
    uint32_t attempts, allowed_attempts;
    Str log;            /* lit's full log. Any bytes. */
    bool log_is_mapped; /* From a file, so its pages may be dropped once they are read. */
    Str failed_log;     /* Of the last failed attempt of a flaky pass. */
    Str remarks;        /* Lines to show whatever the code: leaked processes, updated files. */
    Str ran_because;    /* What reached it, in a run of only the affected tests. */
    Str metrics;        /* A JSON object, from a Python format. */
    Str tally;          /* Under --repeat, how often it failed. */
    const Explanation *explanation; /* May be NULL. */
    Cause cause;                    /* Of a failure. */
    StrList
        used_files; /* Real paths that it read, ran or looked for, if a hook was asked for them. */
} Result;

typedef VEC(Result *) Results;

/* With the test's names, and unfinished. */
Result result_of(const Test *test, ResultCode code);

/* For a failure: its explanation's, or else what its log shows, or else one that no other test has.
 */
Cause result_find_cause(Arena *arena, const Result *result);

void results_sort(Results *results);
size_t results_count_failures(Results results);

/* One part of a run that was split between machines. */
typedef struct {
    uint32_t number, count; /* From 1; both 0 if the run was not split. */
    Str plan;               /* A digest of the tests' contents, and of which goes to which shard. */
} Shard;

typedef struct {
    Results results; /* Sorted by suite, then path. */
    double seconds;
    double started_epoch;
    uint32_t workers;
    Shard shard;
    size_t unfinished; /* Tests that were chosen, but cut off by the run's end. */
    size_t unaffected; /* Of the excluded ones. */
    Str partial;       /* The flag that kept tests from really running, if one did. */
    Str hook_summary;  /* Whole lines, safe for a terminal. */
} RunOutcome;
#endif
