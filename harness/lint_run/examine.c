/* --run: an ordinary run, with a hook that hands each pass to the rules while its notes last. */
#include "harness/lint/lint.h"
#include "harness/lint_run/lint_run.h"
#include "harness/run/run.h"

typedef struct {
    AttemptHook hook;
    const Baseline *baseline;
    LintedTest **by_index; /* In the catalog. */
} Examiner;

static bool begin_run(AttemptHook *hook, const Scratch *scratch, Tests chosen, uint32_t workers,
                      Diag *diag)
{
    (void)hook, (void)scratch, (void)chosen, (void)workers, (void)diag;
    return true;
}

static void *before(AttemptHook *hook, HookCall *call)
{
    call->mode.keeps_notes = true;
    return hook;
}

static bool after(void *state, HookCall *call)
{
    const Examiner *examiner = state;
    const Attempt *attempt = call->attempt;
    Worker *worker = call->worker;
    if (attempt->code != CODE_PASS || attempt->expected_to_fail)
        return false;
    LintedTest *linted = examiner->by_index[attempt->test->index];
    Findings found = lint_attempt(&worker->arena, attempt, &worker->cancel), all = {0};
    baseline_mark(&worker->arena, examiner->baseline, attempt->test, found);
    vec_each (finding, &linted->findings)
        vec_push(&worker->kept, &all, *finding);
    findings_keep(&worker->kept, &all, found);
    findings_sort(&all);
    linted->findings = all;
    linted->checks = lint_sees_all_checks(attempt) ? CHECKS_EXAMINED : CHECKS_HIDDEN;
    return false;
}

static void on_result(AttemptHook *hook, const Test *test, Result *result)
{
    if (code_is_failure(result->code))
        ((Examiner *)hook)->by_index[test->index]->checks = CHECKS_FAILED;
}

bool lint_run_examine(LintRun *run)
{
    Session *session = run->session;
    Examiner examiner = {
        {"lint", "it", .begin_run = begin_run, .before = before, .after = after,
         .on_result = on_result},
        run->baseline,
        NEW_ARRAY(&session->arena, LintedTest *, session->catalog.tests.len),
    };
    Tests tests = {0};
    vec_each (linted, &run->outcome.tests) {
        examiner.by_index[linted->test->index] = linted;
        vec_push(&session->arena, &tests, session->catalog.tests.items[linted->test->index]);
    }
    AttemptHook *hook = &examiner.hook;
    RunOptions options = {.workers = run->workers, .repeat = 1, .allow_empty_runs = true};
    Run tests_run;
    run_tests(&tests_run, session, &options, (AttemptHooks){&hook, 1}, tests);
    run->outcome.has_run = true;
    return run_finish(&tests_run) <= EXIT_TESTS_FAILED;
}
