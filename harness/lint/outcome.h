/* What one use of relit lint found, and the ways to write it out. */
#ifndef HARNESS_LINT_OUTCOME_H
#define HARNESS_LINT_OUTCOME_H
#include "harness/lint/finding.h"
#include "harness/model/result.h"

/* What --run learnt of a test. */
typedef enum {
    CHECKS_NOT_RUN, /* Without --run, or the test is flaky, unsupported or expected to fail. */
    CHECKS_EXAMINED,
    CHECKS_HIDDEN, /* It passed, but with a FileCheck that is not relit's builtin. */
    CHECKS_FAILED,
} ChecksState;

typedef struct {
    const Test *test;
    Findings findings, repaired;
    ChecksState checks;
} LintedTest;

typedef struct {
    VEC(LintedTest) tests; /* In the order in which they are shown. */
    bool has_run, has_fixed;
    size_t gone; /* Findings of the baseline that these tests no longer have. */
} LintOutcome;

/* Of a test's findings, those that are not known and that no test before it had in a shared file.
 * There is one list for each test. */
Findings *lint_outcome_new_findings(Arena *arena, const LintOutcome *outcome);
/* Whether there is a finding that is not known, or a test that failed. */
bool lint_outcome_fails(const LintOutcome *outcome);

void lint_write_findings(Buf *out, const LintOutcome *outcome);
void lint_write_summary(Buf *out, const LintOutcome *outcome);
void lint_write_github(Buf *out, const LintOutcome *outcome);
void lint_write_sarif(Buf *out, const LintOutcome *outcome);
#endif
