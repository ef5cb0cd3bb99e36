/* --shard auto: which share of the tests a scheduler has given to this job. */
#ifndef HARNESS_CLI_SCHEDULER_H
#define HARNESS_CLI_SCHEDULER_H
#include "harness/report/report.h"
#include "harness/run/select.h"

/* Sets the shard from the environment. Outside a job array, the one job runs every test. Under
 * Bazel, also acknowledges the sharding and takes its filter and its report's path. */
bool scheduler_read_shard(SelectOptions *select, ReportOptions *report, Diag *diag);
#endif
