/* The files that a run leaves for other programs. Each format is a function from a run's outcome
 * to text, so `relit merge` can write them all too. */
#ifndef HARNESS_REPORT_REPORT_H
#define HARNESS_REPORT_REPORT_H
#include "base/diag.h"
#include "harness/run/result.h"

typedef enum {
    REPORT_JSON,
    REPORT_JUNIT,
    REPORT_TAP,
    REPORT_TIME_TRACE,
    REPORT_RESULTDB,
    REPORT_HTML,
    REPORT_COUNT,
} ReportFormat;

typedef struct {
    Str paths[REPORT_COUNT]; /* `ptr` is NULL for a format that is not wanted; "-" is stdout. */
    bool github;             /* Annotations, on standard output. */
    bool failures_only, unique_names;
} ReportOptions;

/* Finds out, before any test runs, whether the reports can be written. */
bool report_check_paths(const ReportOptions *options, Diag *diag);
/* These write as many as they can, and return false if any could not be written. */
bool report_write_files(const ReportOptions *options, const RunOutcome *outcome, Diag *diag);
bool report_write_standard_output(const ReportOptions *options, const RunOutcome *outcome,
                                  Diag *diag);

/* Whether a report goes to standard output, which then carries nothing else. */
bool report_takes_standard_output(const ReportOptions *options);

/* For the formats: one line on why a test failed or was not run, and the fuller account of a
 * failure. */
Str report_headline(const Result *result);
Str report_account(const Result *result);

void report_json(Buf *out, const RunOutcome *outcome);
void report_junit(Buf *out, const RunOutcome *outcome);
void report_tap(Buf *out, const RunOutcome *outcome);
void report_time_trace(Buf *out, const RunOutcome *outcome);
void report_resultdb(Buf *out, const RunOutcome *outcome);
void report_html(Buf *out, const RunOutcome *outcome);
void report_github(Buf *out, const RunOutcome *outcome);
#endif
