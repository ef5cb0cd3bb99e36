#include "harness/cli/commands.h"

#include "base/file.h"
#include "base/help.h"
#include "harness/cli/report_paths.h"
#include "harness/cli/run_flags.h"
#include "harness/watch/watch.h"

#include <unistd.h>

typedef struct {
    const RunFlags *flags;
    Display display;
} Runner;

static int list_tests(Runner *runner, Session *session)
{
    Buf out = buf_new(&session->arena);
    Diag diag = diag_new(&session->arena);
    bool ok = listing_add(&out, &runner->flags->listing, &session->catalog, &diag);
    display_print(&runner->display, buf_str(&out));
    ok &= display_check_output(&runner->display, &diag);
    diag_flush(&diag);
    return ok ? 0 : EXIT_TROUBLE;
}

static int run_chosen(void *context, Session *session, Tests chosen, bool updates)
{
    Runner *runner = context;
    Diag diag = diag_new(&session->arena);
    if (!report_paths_spare_suites(&runner->flags->report, session, &diag)) {
        diag_flush(&diag);
        return EXIT_TROUBLE;
    }
    Arena hook_arena = {0};
    AttemptHook *hooks[] = {warm_hook_new(&hook_arena, runner->flags->warm),
                            cache_hook_new(&hook_arena, runner->flags->cache),
                            affected_hook_new(&hook_arena, runner->flags->affected)};
    Run run;
    run_tests(&run, session, &runner->flags->run, (AttemptHooks){hooks, COUNT_OF(hooks)}, chosen);
    UpdateMode mode = runner->flags->update_mode;
    update_failures(&run, updates && mode == UPDATE_OFF ? UPDATE_ALL : mode, &runner->display);
    int status = run_finish(&run);
    arena_free(&hook_arena);
    return status;
}

static int run_with_display(Arena *arena, Runner *runner, bool only_lists)
{
    const RunFlags *flags = runner->flags;
    if (flags->watch && !only_lists)
        return watch_run(&(WatchJob){&flags->discover, &flags->run.select, &flags->report,
                                     &runner->display, run_chosen, runner});
    Session session;
    int status = session_open(&session, &flags->discover,
                              report_listeners(arena, &flags->report, &runner->display));
    if (status == 0)
        status = only_lists ? list_tests(runner, &session)
                            : run_chosen(runner, &session, session.catalog.tests, false);
    session_close(&session);
    return status;
}

static int run(Arena *arena, StrList args)
{
    RunFlags flags;
    ParsedOptions parsed = {0};
    Diag diag = diag_new(arena);
    if (!run_flags_parse(arena, &run_command, args, &flags, &parsed, &diag)) {
        diag_flush(&diag);
        report_paths_clear_named(REPORTS_FROM_TESTS, args);
        return EXIT_TROUBLE;
    }
    Buf help = buf_new(arena);
    if (help_answer(&help, &run_command, &parsed)) {
        if (parsed.help)
            help_add_commands(&help, relit_commands);
        return file_write_all(STDOUT_FILENO, buf_str(&help)) ? EXIT_TROUBLE : 0;
    }
    bool only_lists = flags.listing.suites || flags.listing.tests || flags.listing.features;
    process_ignore_write_signals();
    Runner runner = {&flags, display_new(&flags.display)};
    int status =
        only_lists || report_paths_prepare(&flags.report, REPORTS_FROM_TESTS,
                                           (StrList){&flags.run.select.shard_timings, 1}, &diag)
            ? run_with_display(arena, &runner, only_lists)
            : EXIT_TROUBLE;
    diag_flush(&diag);
    display_close(&runner.display);
    return status;
}

const CommandSpec run_command = {
    "relit run",
    "PATH...",
    "Run the tests in these files and folders.",
    "The word 'run' may be left out. A suite is the nearest folder upwards with a relit.yaml or a "
    "lit configuration; with neither, defaults serve.\n"
    "The exit status is 0 if no test failed, 1 if one did, 2 for a problem with the flags, the "
    "configuration or a report, and 128 plus the signal's number after an interrupt.\n"
    "Flags are also read from @FILE and, last of all, from LIT_OPTS. LIT_FILTER, LIT_FILTER_OUT, "
    "LIT_XFAIL, LIT_XFAIL_NOT, LIT_UNSUPPORTED, LIT_UNSUPPORTED_NOT, LIT_MAX_WORKERS, "
    "LIT_NUM_SHARDS and LIT_RUN_SHARD are defaults for "
    "their flags.",
    STYLE_GNU,
    run_flag_groups,
    run,
};
