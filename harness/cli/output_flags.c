#include "harness/cli/output_flags.h"

#define REPORT(member) offsetof(ReportOptions, member)
#define DISPLAY(member) offsetof(DisplayOptions, member)

const Option report_flags[] = {
    {"o output", OPTION_TEXT, REPORT(paths[REPORT_JSON]), "FILE",
     "Write the results as JSON. For any report, - is standard output."},
    {"xunit-xml-output junit", OPTION_TEXT, REPORT(paths[REPORT_JUNIT]), "FILE",
     "Write JUnit XML."},
    {"tap tap-output", OPTION_TEXT, REPORT(paths[REPORT_TAP]), "FILE", "Write TAP."},
    {"html", OPTION_TEXT, REPORT(paths[REPORT_HTML]), "FILE",
     "Write one self-contained page, with the failures and a timeline."},
    {"time-trace-output", OPTION_TEXT, REPORT(paths[REPORT_TIME_TRACE]), "FILE",
     "Write a trace for Perfetto or chrome://tracing."},
    {"resultdb-output", OPTION_TEXT, REPORT(paths[REPORT_RESULTDB]), "FILE",
     "Write JSON for LUCI's ResultDB."},
    {"github github-annotations", OPTION_SWITCH, REPORT(github), NULL,
     "Print a GitHub Actions annotation at each failing line."},
    {"report-failures-only", OPTION_SWITCH, REPORT(failures_only), NULL,
     "Leave all but the failures out of the reports."},
    {"use-unique-output-file-name", OPTION_SWITCH, REPORT(unique_names), NULL,
     "Add a unique part to each report's name, so that none is overwritten."},
    {0},
};

const Option summary_flags[] = {
    {"terse-summary", OPTION_SWITCH, DISPLAY(terse_summary), NULL, "Count only the failures."},
    {"no-terse-summary", OPTION_SWITCH_OFF, DISPLAY(terse_summary), NULL,
     "Count every result. This is the default."},
    {"r relative-paths", OPTION_SWITCH, DISPLAY(relative_paths), NULL,
     "List tests by their path from the working folder."},
    {"time-tests", OPTION_SWITCH, DISPLAY(time_tests), NULL,
     "List the slowest tests, with a histogram of all."},
    {"show-excluded", OPTION_SWITCH, DISPLAY(listed[CODE_EXCLUDED]), NULL,
     "List the tests that were not chosen."},
    {"show-skipped", OPTION_SWITCH, DISPLAY(listed[CODE_SKIPPED]), NULL, "List the skipped tests."},
    {"show-unsupported", OPTION_SWITCH, DISPLAY(listed[CODE_UNSUPPORTED]), NULL,
     "List the unsupported tests."},
    {"show-pass", OPTION_SWITCH, DISPLAY(listed[CODE_PASS]), NULL, "List the tests that passed."},
    {"show-flakypass", OPTION_SWITCH, DISPLAY(listed[CODE_FLAKYPASS]), NULL,
     "List the tests that passed on a retry."},
    {"show-xfail", OPTION_SWITCH, DISPLAY(listed[CODE_XFAIL]), NULL,
     "List the tests that failed as expected."},
    {0},
};
