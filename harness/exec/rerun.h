/* Runs tests again and again on one worker, in a trial or outside it, without hooks or retries. */
#ifndef HARNESS_EXEC_RERUN_H
#define HARNESS_EXEC_RERUN_H
#include "harness/exec/attempt.h"
#include "harness/exec/trial.h"

#include <time.h>

typedef struct {
    Worker *worker;
    ExecOptions options;
    Scratch *scratch;
    Trial trial;     /* In the worker's `arena`. */
    Arena round;     /* Ends with the next run. */
    Attempt attempt; /* The latest. */
    struct timespec started;
} Rerun;

/* It must not move until it is closed. */
void rerun_open(Rerun *rerun, Worker *worker, ExecOptions options, Scratch *scratch);
void rerun_close(Rerun *rerun);

/* With the trial's drafts, which take the place of the mode's observer. */
ResultCode rerun_in_trial(Rerun *rerun, const Test *test, AttemptMode mode);
/* With the files as they are. Only this gives a verdict. */
ResultCode rerun_plainly(Rerun *rerun, const Test *test);
#endif
