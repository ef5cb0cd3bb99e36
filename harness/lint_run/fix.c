/* --fix: tests whose repairs concern no other test go side by side, and the rest one at a time. */
#include "base/file.h"
#include "base/path.h"
#include "harness/lint_run/repair.h"

typedef struct {
    const LintRun *run;
    RepairScope scope;
    VEC(LintedTest *) tests;
    atomic_size_t next;
} Queue;

static void repair_tests(Worker *worker, void *context)
{
    Queue *queue = context;
    for (size_t i;
         !worker_pool_is_stopping(worker->pool) && (i = queue->next++) < queue->tests.len;)
        repair_test(queue->run, worker, queue->scope, queue->tests.items[i]);
}

static bool claim(LintRun *run, const Test *test)
{
    Str folder;
    int error = scratch_claim(&run->session->scratch, &run->session->arena, test, &folder);
    return !error ||
           diag_fail(run->diag, "cannot write in '%.*s', where the tests of '%.*s' run: %s",
                     STR_ARG(folder), STR_ARG(test->config->suite->name), file_error(error));
}

/* A test of a group may run only beside so many others. */
static bool belongs_in(const Queue *queue, const LintedTest *linted)
{
    bool has_repair = false, goes_alone = linted->test->group;
    vec_each (finding, &linted->findings) {
        has_repair |= repair_is_wanted(finding);
        goes_alone |=
            repair_is_wanted(finding) && repair_is_shared(queue->run, linted->test, finding);
    }
    return has_repair && goes_alone == (queue->scope == REPAIR_SHARED_FILES);
}

static bool run_queue(LintRun *run, RepairScope scope, uint32_t workers)
{
    Queue queue = {run, scope};
    vec_each (linted, &run->outcome.tests)
        if (belongs_in(&queue, linted))
            vec_push(&run->session->arena, &queue.tests, linted);
    /* Any test may turn out to share a file with these. */
    vec_each (linted, &run->outcome.tests)
        if (queue.tests.len > 0 && !claim(run, linted->test))
            return false;
    return session_run_task(run->session, MIN_OF(workers, queue.tests.len), repair_tests, &queue,
                            run->diag);
}

static void index_own_files(LintRun *run)
{
    Arena *arena = &run->session->arena;
    vec_each (test, &run->session->catalog.tests) {
        if ((*test)->config->format != FORMAT_SHELL)
            continue;
        StrEntry *entry =
            strmap_insert(arena, &run->tests_by_own_file, path_real(arena, (*test)->file), NULL);
        if (!entry->value)
            entry->value = NEW(arena, Tests);
        vec_push(arena, (Tests *)entry->value, *test);
    }
}

bool lint_run_fix(LintRun *run)
{
    index_own_files(run);
    run->outcome.has_fixed = true;
    return run_queue(run, REPAIR_OWN_FILE, run->workers) && run_queue(run, REPAIR_SHARED_FILES, 1);
}
