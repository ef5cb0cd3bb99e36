/* Reads the tests on every worker. */
#include "harness/lint/lint.h"
#include "harness/lint_run/lint_run.h"
#include "harness/run/select.h"

typedef struct {
    LintRun *run;
    atomic_size_t next;
} Reading;

static void read_tests(Worker *worker, void *context)
{
    Reading *reading = context;
    LintRun *run = reading->run;
    for (size_t i; !worker_pool_is_stopping(worker->pool) &&
                   (i = reading->next++) < run->outcome.tests.len;) {
        LintedTest *linted = &run->outcome.tests.items[i];
        Findings findings = lint_read(&worker->arena, &run->session->tests_by_file, linted->test);
        baseline_mark(&worker->arena, run->baseline, linted->test, findings);
        findings_keep(&worker->kept, &linted->findings, findings);
        arena_reset(&worker->arena);
    }
}

bool lint_run_read(LintRun *run)
{
    Session *session = run->session;
    Tests tests = {0};
    vec_each (test, &session->catalog.tests)
        if ((*test)->config->format == FORMAT_SHELL)
            vec_push(&session->arena, &tests, *test);
    select_order(&tests, ORDER_LEXICAL);
    vec_each (test, &tests)
        vec_push(&session->arena, &run->outcome.tests, (LintedTest){*test});
    return session_run_task(session, MIN_OF(run->workers, tests.len), read_tests, &(Reading){run},
                            run->diag);
}
