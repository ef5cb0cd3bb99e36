/* The files that a run leaves for other programs. Each format is a function from a run's outcome
 * to text, so `relit merge` can write them all too. */
#ifndef HARNESS_REPORT_REPORT_H
#define HARNESS_REPORT_REPORT_H
#include "harness/report/display.h"
#include "harness/report/output.h"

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
/* The display, with the reports written around its summary. The files come first, as a reader of
 * the standard output may be slow or gone. */
Listeners report_listeners(Arena *arena, const ReportOptions *options, Display *display);

/* Whether a report goes to standard output, which then carries nothing else. */
bool report_takes_standard_output(const ReportOptions *options);

/* For the formats: one line on why a test failed or was not run, and the fuller account of a
 * failure. */
Str report_headline(const Result *result);
Str report_account(const Result *result);

void report_json(ReportOutput *output, const RunOutcome *outcome);
void report_junit(ReportOutput *output, const RunOutcome *outcome);
void report_tap(ReportOutput *output, const RunOutcome *outcome);
void report_time_trace(ReportOutput *output, const RunOutcome *outcome);
void report_resultdb(ReportOutput *output, const RunOutcome *outcome);
void report_html(Buf *out, const RunOutcome *outcome);
void report_github(ReportOutput *output, const RunOutcome *outcome);
#endif
