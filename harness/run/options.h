/* How the user wants a run to go. harness/cli fills this in from flags and the environment. */
#ifndef HARNESS_RUN_OPTIONS_H
#define HARNESS_RUN_OPTIONS_H
#include "harness/report/display.h"
#include "harness/report/report.h"
#include "harness/run/select.h"
#include "harness/suite/discover.h"

typedef enum { UPDATE_OFF, UPDATE_ALL, UPDATE_REVIEW } UpdateMode;

/* A value that the command line leaves to the configuration. */
#define NOT_GIVEN (-1)

typedef struct {
    DiscoverOptions discover;
    SelectOptions select;
    DisplayOptions display;
    ReportOptions report;

    uint32_t workers, repeat, max_failures;
    double max_time, slow_after;
    StrMap xfail, xfail_not; /* Sets of names and of paths in a suite. */
    bool exclude_xfail, no_execute, no_builtins, per_test_coverage, gtest_sharding;
    bool strict, ignore_fail, allow_empty_runs, record_times;
    UpdateMode update;
    bool watch;
    bool cache, no_cache, cache_explain;
    Str cache_dir;
    uint64_t cache_megabytes;
    Str warm; /* `ptr` is NULL when not given. */
    bool no_warm;
} RunOptions;

/* What a command line with no flags gives when it is not on a terminal. */
RunOptions run_options_default(void);

/* The test's time limit in seconds, or 0 for none. */
double run_timeout(const RunOptions *options, const Test *test);
/* Whether the test is expected to fail, once --xfail and --xfail-not have had their say. */
bool run_expects_failure(const RunOptions *options, const Test *test, bool by_its_own_word);
#endif
