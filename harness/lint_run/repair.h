/* Repairs the slips of one test, each only if the test passes with it. */
#ifndef HARNESS_LINT_RUN_REPAIR_H
#define HARNESS_LINT_RUN_REPAIR_H
#include "harness/lint_run/lint_run.h"

typedef enum { REPAIR_OWN_FILE, REPAIR_SHARED_FILES } RepairScope;

/* Replaces the test's findings by those that are left, and adds to its `repaired`. With
 * REPAIR_SHARED_FILES it also runs other tests, so no other worker may be at work. */
void repair_test(const LintRun *run, Worker *worker, RepairScope scope, LintedTest *linted);

/* Whether a repair of this finding could change the verdict of another test. */
bool repair_is_shared(const LintRun *run, const Test *test, const Finding *finding);

static inline bool repair_is_wanted(const Finding *finding)
{
    return finding->repair.old.ptr && !finding->is_known;
}
#endif
