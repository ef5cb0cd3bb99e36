/* The start and the end of a session. session_run.c has the run between them. */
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
    d->succeeded = discover(&session->arena, worker, session->scratch.temporary,
                            &session->options->discover, &session->catalog, d->diag);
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

static bool find_tests(Session *session, Diag *diag)
{
    Discovery discovery = {session, diag};
    crew_run(&session->crew, 1, discover_on, &discovery);
    if (session->crew.trouble)
        return diag_fail(diag, "cannot start a worker: %s", file_error(session->crew.trouble));
    if (!discovery.succeeded || crew_is_stopping(&session->crew))
        return false;
    if (session->catalog.tests.len == 0)
        return diag_fail(diag, "did not discover any tests for provided path(s)");
    vec_each (config, &session->catalog.configs)
        complete_config(session, *config);
    /* Without the whole record, "nothing failed last time" would be a guess. */
    return timings_load(&session->arena, &session->catalog, diag) ||
           !session->options->select.filter_failed ||
           diag_fail(diag, "--filter-failed cannot tell which tests failed; run them all once");
}

int session_open(Session *session, const RunOptions *options)
{
    *session = (Session){.options = options, .mentions = mentions_new(&session->catalog)};
    Diag diag = diag_new(&session->arena);
    display_open(&session->display, &options->display);
    int error = crew_open(&session->crew, &session->display, options->slow_after);
    bool ok = error ? diag_fail(&diag, "cannot watch for signals: %s", file_error(error))
                    : report_check_paths(&options->report, &diag) &&
                          scratch_open(&session->scratch, &diag) && find_tests(session, &diag);
    diag_flush(&diag);
    if (session->crew.signal)
        return EXIT_SIGNAL_BASE + session->crew.signal;
    return ok ? 0 : EXIT_TROUBLE;
}

void session_close(Session *session)
{
    /* First, while an interrupt is still held. */
    process_kill_descendants();
    cache_close(session->cache);
    scratch_close(&session->scratch);
    crew_close(&session->crew);
    mentions_free(&session->mentions);
    catalog_free(&session->catalog);
    display_close(&session->display);
    arena_free(&session->arena);
}
