/* The flags of every command that shows results and writes reports. */
#ifndef HARNESS_CLI_OUTPUT_FLAGS_H
#define HARNESS_CLI_OUTPUT_FLAGS_H
#include "base/options.h"
#include "harness/report/display.h"
#include "harness/report/report.h"

/* Over ReportOptions and DisplayOptions. */
extern const Option report_flags[], summary_flags[];
#endif
