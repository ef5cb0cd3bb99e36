/* Shares the chosen tests among the workers. */
#ifndef HARNESS_RUN_JOB_QUEUE_H
#define HARNESS_RUN_JOB_QUEUE_H
#include "harness/formats/format.h"

/* Runs each test once, starting them in order as far as their parallelism groups allow. Returns
 * false if a format broke down. */
bool job_queue_run(WorkerPool *pool, const FormatRun *run, Tests tests);
#endif
