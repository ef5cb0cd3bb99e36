/* relit lint over a session's tests: reads them all, and for --fix and --run also runs them. */
#ifndef HARNESS_LINT_RUN_LINT_RUN_H
#define HARNESS_LINT_RUN_LINT_RUN_H
#include "harness/lint/baseline.h"
#include "harness/run/session.h"

typedef struct {
    Session *session;
    uint32_t workers;
    const Baseline *baseline;
    LintOutcome outcome; /* Lasts as long as the session. */
    Diag *diag;
    StrMap tests_by_own_file; /* For --fix, by real path. A file may be a test in several suites. */
} LintRun;

/* Each of these returns false if it was interrupted, or after an error in `diag`. */

/* Lists the tests with RUN lines in the outcome, with the findings of the rules that run nothing.
 */
bool lint_run_read(LintRun *run);
/* Makes each repair with which its test passes, and notes in the other findings why not. Findings
 * that the baseline holds are left alone. */
bool lint_run_fix(LintRun *run);
/* Runs the tests, and adds the checks that held for the wrong reason. */
bool lint_run_examine(LintRun *run);
#endif
