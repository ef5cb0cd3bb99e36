/* A test's first attempt, which is the only one that the cache and warm tools have a part in. */
#ifndef HARNESS_RUN_FIRST_ATTEMPT_H
#define HARNESS_RUN_FIRST_ATTEMPT_H
#include "harness/run/attempt.h"

/* Decides the code of a prepared attempt, and returns true if the cache did so without a run. A
 * verdict that tracing or warm tools may have caused is replaced by that of a plain run. */
bool first_attempt_run(Session *session, Worker *worker, Attempt *attempt, Buf *remarks);
#endif
