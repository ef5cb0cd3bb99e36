/* --update: rewrites the stale expectations of a failing test, and keeps the edits only if the test
 * then passes. */
#ifndef HARNESS_UPDATE_UPDATE_H
#define HARNESS_UPDATE_UPDATE_H
#include "harness/update/review.h"

/* What the updates of one run have in common. The rest starts zeroed. */
typedef struct {
    Session *session;
    Worker *worker;
    ReviewStanding standing;
    StrList changed_files; /* In the worker's `kept`. */
} Updates;

/* Reruns a shell test as often as it takes, so no other test may be running. Returns true if the
 * test now passes with its edits kept. Otherwise every file is as it was, after an interrupt too,
 * but for changes that were accepted in a review. Adds to `remarks` what changed, or why nothing
 * did. */
bool update_test(Updates *updates, const Test *test, Buf *remarks);
#endif
