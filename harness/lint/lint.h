/* Finds checks that check nothing, and RUN lines that do not mean what they say. Runs nothing, and
 * any thread may call these. */
#ifndef HARNESS_LINT_LINT_H
#define HARNESS_LINT_LINT_H
#include "harness/exec/attempt.h"
#include "harness/lint/finding.h"
#include "harness/suite/tests_by_file.h"

/* Reads a shell test. The index is that of the test's catalog. */
Findings lint_read(Arena *arena, TestsByFile *tests_by_file, const Test *test);
/* The same, as text. Returns the number of findings. */
size_t lint_test(Arena *arena, TestsByFile *tests_by_file, const Test *test, Diag *findings);

/* Finds the checks that held for the wrong reason. The attempt must have passed, with its notes
 * kept. */
Findings lint_attempt(Arena *arena, const Attempt *attempt, const Cancel *cancel);
/* False if bash or another program started a FileCheck, which then left no notes. */
bool lint_sees_all_checks(const Attempt *attempt);

/* Whether the attempt failed only because a command does not exist. If so, adds a finding. */
bool lint_failed_for_missing_command(const Attempt *attempt, Diag *findings);
#endif
