/* --update: rewrites the stale expectations of a failing test, and keeps the edits only if the test
 * then passes. */
#ifndef HARNESS_UPDATE_UPDATE_H
#define HARNESS_UPDATE_UPDATE_H
#include "harness/run/session.h"

/* Reruns a shell test as often as it takes, so no other test may be running. Returns true if the
 * test now passes with its edits kept; otherwise every file is as it was, after an interrupt too.
 * Adds to `remarks` what changed, or why nothing did. In review mode, asks on standard input. */
bool update_test(Session *session, Worker *worker, const Test *test, Buf *remarks);
#endif
