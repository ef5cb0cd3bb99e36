/* What is printed after a run, in lit's layout. */
#ifndef HARNESS_REPORT_SUMMARY_H
#define HARNESS_REPORT_SUMMARY_H
#include "harness/report/display.h"

/* `has_run_tests` is false for results that were read from reports. */
void summary_add(Buf *out, const DisplayOptions *options, const RunOutcome *outcome,
                 bool has_run_tests);
#endif
