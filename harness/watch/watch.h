/* --watch: runs the tests, then reruns those that each change to a file concerns. */
#ifndef HARNESS_WATCH_WATCH_H
#define HARNESS_WATCH_WATCH_H
#include "harness/run/options.h"

/* Goes on until a signal ends it. Returns the exit status. */
int watch_run(const RunOptions *options);
#endif
