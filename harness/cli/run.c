#include "harness/cli/commands.h"

#include "base/file.h"
#include "base/help.h"
#include "base/path.h"
#include "harness/cli/run_flags.h"
#include "harness/run/session.h"
#include "harness/watch/watch.h"

#include <unistd.h>

static int list_tests(Session *session, const ListingOptions *options)
{
    Buf out = buf_new(&session->arena);
    Diag diag = diag_new(&session->arena);
    bool ok = listing_add(&out, options, &session->catalog, &diag);
    display_print(&session->display, buf_str(&out));
    ok &= display_check_output(&session->display, &diag);
    diag_flush(&diag);
    return ok ? 0 : EXIT_TROUBLE;
}

/* If this shard dies without a report, `relit merge` must not find that of an earlier run. */
static void remove_earlier_shard_report(Arena *arena, const RunOptions *options)
{
    Str report = options->report.paths[REPORT_JSON], timings = options->select.shard_timings;
    if (options->select.shard_count == 0 || options->report.unique_names || str_is(report, "-") ||
        (timings.ptr && str_eq(path_real(arena, timings), path_real(arena, report))))
        return;
    const char *path = str_c(arena, report);
    struct stat info;
    if (lstat(path, &info) == 0 && S_ISREG(info.st_mode))
        unlink(path);
}

static int run_once(const RunFlags *flags, bool only_lists)
{
    Session session;
    int status = session_open(&session, &flags->run);
    if (status == 0)
        status = only_lists ? list_tests(&session, &flags->listing)
                            : session_run(&session, session.catalog.tests);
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
        return EXIT_TROUBLE;
    }
    Buf help = buf_new(arena);
    if (help_answer(&help, &run_command, &parsed)) {
        if (parsed.help)
            help_add_commands(&help, relit_commands);
        return file_write_all(STDOUT_FILENO, buf_str(&help)) ? EXIT_TROUBLE : 0;
    }
    bool only_lists = flags.listing.suites || flags.listing.tests || flags.listing.features;
    if (!only_lists)
        remove_earlier_shard_report(arena, &flags.run);
    return flags.run.watch && !only_lists ? watch_run(&flags.run) : run_once(&flags, only_lists);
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
    "LIT_XFAIL, LIT_XFAIL_NOT, LIT_MAX_WORKERS, LIT_NUM_SHARDS and LIT_RUN_SHARD are defaults for "
    "their flags.",
    STYLE_GNU,
    run_flag_groups,
    run,
};
