/* Keeps reports from replacing what is no report, and earlier reports from outliving a run that
 * writes none. */
#ifndef HARNESS_CLI_REPORT_PATHS_H
#define HARNESS_CLI_REPORT_PATHS_H
#include "harness/report/report.h"
#include "harness/run/session.h"

typedef enum { REPORTS_FROM_TESTS, REPORTS_FROM_MERGE } ReportSource;

/* Removes the earlier reports that are at the paths. Refuses a report that would replace one of
 * `inputs`, a test, a program or, in a merge, a shard's report. */
bool report_paths_prepare(const ReportOptions *options, ReportSource source, StrList inputs,
                          Diag *diag);
/* Removes them after a command line that could not be read as a whole. */
void report_paths_clear_named(ReportSource source, StrList given);

/* Refuses a report that would replace a test, a configuration or a file that tests use. */
bool report_paths_spare_suites(const ReportOptions *options, Session *session, Diag *diag);
#endif
