/* --update: rewrites the stale expectations of failing tests, and keeps a test's edits only if it
 * then passes. */
#ifndef HARNESS_UPDATE_UPDATE_H
#define HARNESS_UPDATE_UPDATE_H
#include "harness/report/display.h"
#include "harness/run/run.h"

typedef enum { UPDATE_OFF, UPDATE_ALL, UPDATE_REVIEW } UpdateMode;

/* Call between `run_tests` and `run_finish`. Reruns each test as often as it takes. The
 * files of a test that does not come to pass are left as they were, after an interrupt too, but for
 * changes that were accepted in a review. */
void update_failures(Run *run, UpdateMode mode, Display *display);
#endif
