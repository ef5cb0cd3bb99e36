/* A file of the findings that a tree is known to have, so that only new ones fail. It has one line
 * for each, sorted, with no line numbers:
 *
 *     # relit lint baseline, format 1
 *     tests/sum.test: [missing-colon] CHECK-NEXT ret
 *
 * That is the test's path from the file's folder, the rule, and the finding's subject. */
#ifndef HARNESS_LINT_BASELINE_H
#define HARNESS_LINT_BASELINE_H
#include "harness/lint/outcome.h"

/* A zeroed one is empty. Once it is read, any thread may use it. */
typedef struct {
    Str folder;    /* With its links followed. */
    StrMap counts; /* By line. */
    StrList comments;
} Baseline;

typedef enum { BASELINE_MUST_EXIST, BASELINE_MAY_BE_NEW } BaselineNeed;

bool baseline_read(Arena *arena, Str path, BaselineNeed need, Baseline *baseline, Diag *diag);

/* Sets `is_known` in all the findings of one test. Of several that are alike, the first are known.
 */
void baseline_mark(Arena *arena, const Baseline *baseline, const Test *test, Findings findings);

/* How many of its lines the outcome disproves. */
size_t baseline_count_gone(Arena *arena, const Baseline *baseline, const LintOutcome *outcome);

/* The file's text with the outcome's findings. Lines that the outcome does not speak for stay,
 * unless their test no longer exists. */
Str baseline_updated(Arena *arena, const Baseline *baseline, const LintOutcome *outcome,
                     size_t *count);
#endif
