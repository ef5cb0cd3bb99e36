#include "harness/run/session.h"

#include "base/file.h"
#include "harness/suite/environment.h"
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

/* lit overrides what a configuration sets these to; a relit.yaml is taken at its word. */
static void set_temporary_folder(Session *session, Config *config)
{
    for (Str names = STR(TEMPORARY_FOLDER_VARIABLES); names.len > 0;) {
        Str name = str_copy(&session->arena, str_take_until(&names, ' '));
        Str value = env_get(&config->env, name);
        if (config->is_lits || !value.ptr || str_eq(value, str_from(getenv(name.ptr))))
            env_set(&session->arena, &config->env, name, session->scratch.tmpdir);
    }
}

static void complete_config(Session *session, Config *config)
{
    config->builtins &= !session->options->no_builtins;
    config->timeout = discover_timeout(session->options, config);
    StrList folders = {0};
    if (config->builtins)
        vec_push(&session->arena, &folders, session->scratch.links);
    strlist_append(&session->arena, &folders, config->tool_folders);
    config->tool_folders = (StrList){0};
    if (folders.len > 0)
        env_prepend_path(&session->arena, &config->env, folders);
    if (!getenv("LIT_PRESERVES_TMP"))
        set_temporary_folder(session, config);
}

bool session_run_task(Session *session, size_t count, WorkerTask *task, void *context, Diag *diag)
{
    WorkerPool *pool = &session->pool;
    worker_pool_run(pool, (uint32_t)MIN_OF(count, WORKER_POOL_MAX), task, context);
    return pool->trouble ? diag_fail(diag, "cannot start a worker: %s", file_error(pool->trouble))
                         : !worker_pool_is_stopping(pool);
}

static Tests find_listed(Session *session, Str list)
{
    Tests found = {0};
    StrMap listed = {0};
    while (list.len > 0)
        strmap_insert(&session->arena, &listed, str_take_until(&list, ';'), NULL);
    vec_each (test, &session->catalog.tests)
        if (strmap_find(&listed, (*test)->name) || strmap_find(&listed, (*test)->path))
            vec_push(&session->arena, &found, *test);
    return found;
}

static void expect(Session *session, Str list, Expectation expectation)
{
    Tests listed = find_listed(session, list);
    vec_each (test, &listed)
        (*test)->expectation = expectation;
}

static void mark_unsupported(Session *session)
{
    Tests listed = find_listed(session, session->options->unsupported),
          spared = find_listed(session, session->options->unsupported_not);
    bool *is_spared = NEW_ARRAY(&session->arena, bool, session->catalog.tests.len);
    vec_each (test, &spared)
        is_spared[(*test)->index] = true;
    vec_each (test, &listed) {
        if (is_spared[(*test)->index])
            continue;
        Config *config = NEW(&session->arena, Config);
        *config = *(*test)->config;
        config->unsupported = true;
        /* A Python format is free to ignore that setting. */
        config->format = config->format == FORMAT_PYTHON ? FORMAT_SHELL : config->format;
        (*test)->config = config;
    }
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
    vec_each (config, &session->catalog.configs)
        complete_config(session, *config);
    mark_unsupported(session);
    expect(session, session->options->xfail, EXPECT_FAILURE);
    expect(session, session->options->xfail_not, EXPECT_SUCCESS);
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
