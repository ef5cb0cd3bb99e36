/* Rows without a field of their own are acted on by run_flags.c, in the order in which they were
 * given. */
#include "harness/cli/run_flags.h"

#include "harness/cli/discover_flags.h"
#include "harness/cli/output_flags.h"

#define AT(member) offsetof(RunFlags, member)
#define NO_VALGRIND "Put valgrind in the RUN lines or in a substitution."

static const Option running_flags[] = {
    {"j threads workers", OPTION_U32, AT(run.workers), "N",
     "Run N tests at once. The default is the number of processors that relit may use.", 1},
    {"timeout", OPTION_REAL, AT(run.timeout), "SECONDS",
     "End a test that takes longer; 0 for no limit. Overrides the configuration."},
    {"max-time", OPTION_REAL, AT(run.max_time), "SECONDS", "Stop the run after this time."},
    {"max-failures", OPTION_U32, AT(run.max_failures), "N", "Stop the run after N failures.", 1},
    {"max-retries-per-test", OPTION_U32, AT(run.discover.retries), "N",
     "Retry a failing test up to N times, unless it or its configuration says otherwise.", 1},
    {"repeat", OPTION_U32, AT(run.repeat), "N",
     "Run every test N times, and fail it if it fails once.", 1},
    {"strict", OPTION_SWITCH, AT(run.strict), NULL,
     "Also fail on what 'relit lint' finds, on an XFAIL whose command is missing, and on a run "
     "that --max-time cuts short."},
    {"update", OPTION_OPTIONAL_TEXT, AT(update), "review",
     "Rewrite the stale expectations of failing tests. With =review, ask before each change."},
    {"update-tests", OPTION_CONSTANT, AT(run.update), NULL, "The same as --update.", UPDATE_ALL},
    {"watch", OPTION_SWITCH, AT(run.watch), NULL,
     "Keep running, and rerun the tests that each change to a file concerns."},
    {"warm", OPTION_OPTIONAL_TEXT, AT(run.warm), "TOOLS",
     "Keep slow-starting tools loaded, and fork one for each command. TOOLS names them, apart by "
     "commas; without it they are picked as the run goes."},
    {"no-warm", OPTION_SWITCH, AT(run.no_warm), NULL,
     "Start every tool normally, whatever the configuration says."},
    {"no-builtins", OPTION_SWITCH, AT(run.no_builtins), NULL,
     "Start the real FileCheck, split-file, not and count."},
    {"no-execute", OPTION_SWITCH, AT(run.no_execute), NULL,
     "Read the tests, and count them as passed without running them."},
    {"ignore-fail", OPTION_SWITCH, AT(run.ignore_fail), NULL, "Exit with 0 even if tests fail."},
    {"allow-empty-runs", OPTION_SWITCH, AT(run.allow_empty_runs), NULL,
     "Exit with 0 if the filters leave no test."},
    {"per-test-coverage", OPTION_SWITCH, AT(run.per_test_coverage), NULL,
     "Give each RUN line an LLVM_PROFILE_FILE of its own."},
    {"skip-test-time-recording", OPTION_SWITCH_OFF, AT(run.record_times), NULL,
     "Do not record times and failures for the next run."},
    {"gtest-sharding", OPTION_SWITCH, AT(run.gtest_sharding), NULL,
     "Share a GoogleTest program's cases among the workers. This is the default."},
    {"no-gtest-sharding", OPTION_SWITCH_OFF, AT(run.gtest_sharding), NULL,
     "Run a GoogleTest program's cases in one process."},
    {"vg", OPTION_REFUSED, 0, NULL, NO_VALGRIND},
    {"vg-leak", OPTION_REFUSED, 0, NULL, NO_VALGRIND},
    {"vg-arg", OPTION_REFUSED, 0, "ARG", NO_VALGRIND},
    {0},
};

static const Option choosing_flags[] = {
    {"filter", OPTION_TEXT, AT(run.select.filter), "REGEX",
     "Run only the tests whose name has a match, in either case."},
    {"filter-out", OPTION_TEXT, AT(run.select.filter_out), "REGEX",
     "Leave out the tests whose name has a match."},
    {"filter-failed", OPTION_SWITCH, AT(run.select.filter_failed), NULL,
     "Run only the tests that failed when they last ran."},
    {"max-tests", OPTION_U32, AT(run.select.max_tests), "N", "Run only the first N tests.", 1},
    {"order", OPTION_CHOICE, AT(run.select.order), "smart|lexical|random",
     "The default, smart, starts with the tests that failed, then the slowest."},
    {"shuffle", OPTION_CONSTANT, AT(run.select.order), NULL, "The same as --order=random.",
     ORDER_RANDOM},
    {"i incremental", OPTION_CONSTANT, AT(run.select.order), NULL, "The same as --order=smart.",
     ORDER_SMART},
    {"xfail", OPTION_TEXT, AT(xfail), "LIST",
     "Expect these tests to fail: names or paths in the suite, apart by semicolons."},
    {"xfail-not", OPTION_TEXT, AT(xfail_not), "LIST",
     "Expect these tests to pass, whatever else says."},
    {"exclude-xfail", OPTION_SWITCH, AT(run.exclude_xfail), NULL,
     "Leave out the tests that are expected to fail."},
    {"shard", OPTION_TEXT, AT(shard), "N/M|auto",
     "Run share N of M. With auto, read both from a Slurm job array, GitLab's parallel jobs or "
     "Bazel."},
    {"run-shard", OPTION_U32, AT(run.select.shard_number), "N", "The N of --shard.", 1},
    {"num-shards", OPTION_U32, AT(run.select.shard_count), "M", "The M of --shard.", 1},
    {"shard-timings", OPTION_TEXT, AT(run.select.shard_timings), "FILE",
     "Balance the shards by the times in this JSON report or timing file. Give every shard the "
     "same one."},
    {0},
};

static const Option showing_flags[] = {
    {"q quiet", OPTION_NO_EFFECT, 0, NULL, "Show only the names of the failures."},
    {"s succinct", OPTION_NO_EFFECT, 0, NULL,
     "Show only the failures. This is the default on a terminal."},
    {"v verbose echo-all-commands", OPTION_NO_EFFECT, 0, NULL,
     "Show the full log of each failure."},
    {"a show-all", OPTION_NO_EFFECT, 0, NULL, "Show the full log of every test."},
    {"test-output", OPTION_CHOICE, AT(test_output), "off|failed|all",
     "Which tests' logs to show. Without this flag, a failure is explained in brief."},
    {"print-result-after", OPTION_CHOICE, AT(print_result_after), "off|failed|all",
     "Which tests get a line as they end."},
    {"progress-bar", OPTION_SWITCH, AT(run.display.progress_bar), NULL,
     "Show a progress bar if the output is a terminal. This is the default."},
    {"no-progress-bar", OPTION_SWITCH_OFF, AT(run.display.progress_bar), NULL,
     "Show no progress bar."},
    {"color", OPTION_CHOICE, AT(colour), "auto|always|never",
     "With auto, the default, use colour on a terminal unless NO_COLOR is set."},
    {"slow-after", OPTION_REAL, AT(run.slow_after), "SECONDS",
     "Name a test that is still running after this time; 0 for never. The default is 10."},
    {"show-suites", OPTION_SWITCH, AT(listing.suites), NULL,
     "List the suites and their settings, and run nothing."},
    {"show-tests", OPTION_SWITCH, AT(listing.tests), NULL, "List the tests, and run nothing."},
    {"show-used-features", OPTION_SWITCH, AT(listing.features), NULL,
     "List the features that the tests name, and run nothing."},
    {0},
};

const OptionGroup run_flag_groups[] = {
    {"Running", running_flags},
    {"Choosing tests", choosing_flags},
    {"Finding tests", discover_flags, AT(run.discover)},
    {"Output", showing_flags},
    {"Summary", summary_flags, AT(run.display)},
    {"Reports", report_flags, AT(run.report)},
    {0},
};
