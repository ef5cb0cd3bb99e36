/* Finds checks that check nothing, and RUN lines that do not mean what they say. Runs nothing, and
 * any thread may call these. */
#ifndef HARNESS_LINT_LINT_H
#define HARNESS_LINT_LINT_H
#include "harness/exec/attempt.h"
#include "harness/suite/tests_by_file.h"

/* No more are reported of one test. */
enum { LINT_MAX_FINDINGS = 100 };

/* Reads a shell test, adds each finding with its place and a fix, and returns how many. The
 * index is that of the test's catalog. */
size_t lint_test(Arena *arena, TestsByFile *tests_by_file, const Test *test, Diag *findings);

/* Whether the attempt failed only because a command does not exist. If so, adds a finding. */
bool lint_failed_for_missing_command(const Attempt *attempt, Diag *findings);
#endif
