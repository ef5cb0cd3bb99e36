#include "harness/run/session.h"

#include "base/file.h"
#include "harness/run/settings.h"
#include "harness/suite/timings.h"

typedef struct {
    Session *session;
    Diag *diag;
    bool succeeded;
} Discovery;

static void discover_on(Worker *worker, void *context)
{
    Discovery *d = context;
    Session *session = d->session;
    d->succeeded = discover(&session->arena, worker, &session->bridge, &session->catalog, d->diag);
}

bool session_claim_scratch(Session *session, Tests tests, Diag *diag)
{
    vec_each (test, &tests) {
        Str folder;
        int error = scratch_claim(&session->scratch, diag->text.arena, *test, &folder);
        if (error)
            return diag_fail(diag, "cannot write in '%.*s', where the tests of '%.*s' run: %s",
                             STR_ARG(folder), STR_ARG((*test)->config->suite->name),
                             file_error(error));
    }
    return true;
}

bool session_run_task(Session *session, size_t count, WorkerTask *task, void *context, Diag *diag)
{
    WorkerPool *pool = &session->pool;
    worker_pool_run(pool, (uint32_t)MIN_OF(count, WORKER_POOL_MAX), task, context);
    return pool->trouble ? diag_fail(diag, "cannot start a worker: %s",
                                     pool->trouble == ENOSYS ? "relit needs Linux 5.3 or later"
                                                             : file_error(pool->trouble))
                         : !worker_pool_is_stopping(pool);
}

static bool find_tests(Session *session, Diag *diag)
{
    Discovery discovery = {session, diag};
    int error = bridge_open(&session->bridge, session->options, session->scratch.temporary);
    if (error)
        return diag_fail(diag, "cannot make a socket: %s", file_error(error));
    if (!session_run_task(session, 1, discover_on, &discovery, diag) || !discovery.succeeded)
        return false;
    if (session->catalog.tests.len == 0)
        return diag_fail(diag, "did not discover any tests for provided path(s)");
    error = settings_complete(session);
    if (error)
        return diag_fail(diag, "cannot make links in '%s': %s", session->scratch.temporary.ptr,
                         file_error(error));
    session->has_damaged_timings = !timings_load(&session->arena, &session->catalog, diag);
    return true;
}

static bool tell_of_slow_test(void *session, Str name, double seconds)
{
    return event_send(((Session *)session)->listeners,
                      (RunEvent){ON_TEST_IS_SLOW, .text = name, .seconds = seconds});
}

static void tell_of_tick(void *session, bool is_about_to_suspend)
{
    event_send(((Session *)session)->listeners,
               (RunEvent){is_about_to_suspend ? ON_SUSPENDING : ON_TICK});
}

int session_open(Session *session, const DiscoverOptions *options, Listeners listeners)
{
    *session = (Session){options, listeners, .tests_by_file = tests_by_file_new(&session->catalog)};
    Diag diag = diag_new(&session->arena);
    int error =
        worker_pool_open(&session->pool, (WatchdogObserver){session, options->slow_after,
                                                            tell_of_slow_test, tell_of_tick});
    bool ok = error ? diag_fail(&diag, "cannot watch for signals: %s", file_error(error))
                    : scratch_open(&session->scratch, options->state_folder, &diag) &&
                          find_tests(session, &diag);
    diag_flush(&diag);
    if (session->pool.signal)
        return EXIT_SIGNAL_BASE + session->pool.signal;
    return ok ? 0 : EXIT_TROUBLE;
}

void session_close(Session *session)
{
    /* First, while an interrupt is still held. */
    process_kill_descendants();
    bridge_close(&session->bridge);
    scratch_close(&session->scratch);
    worker_pool_close(&session->pool);
    tests_by_file_free(&session->tests_by_file);
    catalog_free(&session->catalog);
    arena_free(&session->arena);
}
