/* One run, from the choice of its tests to its exit status. */
#include "base/file.h"
#include "base/machine.h"
#include "harness/report/summary.h"
#include "harness/run/pool.h"
#include "harness/update/update.h"

#include <time.h>

typedef struct {
    Session *session;
    const RunOptions *options;
    Arena *arena;
    Diag diag;
    Tests chosen;
    Ledger ledger;
    RunOutcome outcome;
} Run;

static bool choose(Run *run, Tests candidates)
{
    const SelectOptions *select = &run->options->select;
    size_t discovered = run->session->catalog.tests.len;
    bool gives_notes = run->options->discover.diagnostics >= DIAGNOSE_NOTES;
    vec_each (test, &candidates)
        vec_push(run->arena, &run->chosen, *test);
    if (!select_by_name(run->arena, select, &run->chosen, &run->diag))
        return false;
    if (run->chosen.len == 0 && !run->options->allow_empty_runs)
        return diag_fail(&run->diag,
                         "filter did not match any tests (of %zu discovered).  Use "
                         "'--allow-empty-runs' to suppress this error.",
                         discovered);
    if (select->shard_count > 0) {
        size_t all = run->chosen.len;
        if (!select_shard(run->arena, select, &run->chosen, &run->outcome.shard, &run->diag))
            return false;
        if (gives_notes)
            diag_note(&run->diag, NULL, (Str){0}, "Selecting shard %u/%u = size %zu/%zu",
                      select->shard_number, select->shard_count, run->chosen.len, all);
    }
    /* What follows differs between machines, so it comes after the deal. */
    if (select->filter_failed) {
        bool has_record = select_failed(&run->chosen);
        if (gives_notes && run->chosen.len == 0)
            diag_note(&run->diag, NULL, (Str){0}, "no test failed when it last ran");
        else if (gives_notes && !has_record)
            diag_note(&run->diag, NULL, (Str){0},
                      "no earlier run is on record, so every test runs");
    }
    select_order(&run->chosen, select->order);
    if (select->max_tests > 0)
        run->chosen.len = MIN_OF(run->chosen.len, select->max_tests);
    return true;
}

static bool claim_scratch(Run *run)
{
    vec_each (test, &run->chosen) {
        Str folder;
        int error = scratch_claim(&run->session->scratch, run->arena, *test, &folder);
        if (error)
            return diag_fail(
                &run->diag, "cannot write in '%.*s', where the tests of '%.*s' run: %s",
                STR_ARG(folder), STR_ARG((*test)->config->suite->name), file_error(error));
    }
    return true;
}

static void begin_display(Run *run)
{
    size_t discovered = run->session->catalog.tests.len;
    Buf header = buf_new(run->arena);
    buf_printf(&header, "-- Testing: %zu", run->chosen.len);
    if (run->chosen.len != discovered)
        buf_printf(&header, " of %zu", discovered);
    buf_printf(&header, " tests, %u workers", run->outcome.workers);
    if (run->options->repeat > 1)
        buf_printf(&header, ", %u times", run->options->repeat);
    buf_add(&header, STR(" --\n"));
    Progress progress = {.started = machine_now()};
    vec_each (test, &run->chosen)
        progress_expect(&progress, (*test)->previous_seconds, run->options->repeat);
    display_begin(&run->session->display, buf_str(&header), progress);
}

static void update_failures(Worker *worker, void *context)
{
    Run *run = context;
    Updates updates = {run->session, worker};
    select_order(&run->chosen, ORDER_LEXICAL);
    vec_each (each, &run->chosen) {
        const Test *test = *each;
        LedgerEntry *entry = &run->ledger.entries[test->index];
        if (entry->result.code != CODE_FAIL || test->config->format != FORMAT_SHELL ||
            crew_is_stopping(worker->crew))
            continue;
        Buf remarks = buf_new(&worker->kept);
        scratch_forget(&run->session->scratch);
        if (update_test(&updates, test, &remarks)) {
            entry->result.code = CODE_PASS;
            entry->result.explanation = NULL;
            entry->result.log = (Str){0};
            entry->failures = 0;
        }
        entry->result.remarks = buf_str(&remarks);
        display_update(&run->session->display, &entry->result);
        arena_reset(&worker->arena);
    }
}

static bool run_tests(Run *run)
{
    Session *session = run->session;
    Crew *crew = &session->crew;
    run->outcome.workers =
        (uint32_t)MIN_OF(MIN_OF(run->options->workers, CREW_MAX_WORKERS), run->chosen.len);
    run->outcome.started_epoch = (double)time(NULL);
    crew_restart(crew);
    session->started = crew_now(crew);
    crew->deadline = run->options->max_time > 0 ? session->started + run->options->max_time : 0;
    bool ok = true;
    begin_display(run);
    for (uint32_t round = 0;
         ok && round < run->options->repeat && run->chosen.len > 0 && !crew_is_stopping(crew);
         round++)
        ok = pool_run(&run->ledger, run->chosen, run->outcome.workers);
    display_end(&session->display);
    if (run->options->update != UPDATE_OFF && run->ledger.failures > 0) {
        bool has_reached_limit = crew->stop == STOP_MAX_FAILURES;
        if (has_reached_limit)
            crew_restart(crew);
        crew_run(crew, 1, update_failures, run);
        if (has_reached_limit)
            crew_stop(crew, STOP_MAX_FAILURES);
    }
    run->outcome.seconds = crew_now(crew) - session->started;
    vec_each (test, &run->chosen)
        run->outcome.unfinished += !run->ledger.entries[(*test)->index].result.finished;
    return ok;
}

static void say_why_stopped(Run *run)
{
    static const char *const reasons[] = {
        [STOP_SIGNAL] = "interrupted",
        [STOP_MAX_TIME] = "reached timeout",
        [STOP_MAX_FAILURES] = "reached maximum number of test failures",
    };
    const Crew *crew = &run->session->crew;
    if (crew->stop == STOP_TROUBLE)
        diag_fail(&run->diag, "cannot start %u workers: %s", run->outcome.workers,
                  file_error(crew->trouble));
    else if (crew->stop != STOP_NONE)
        diag_warning(&run->diag, NULL, (Str){0}, "%s, skipping remaining tests",
                     reasons[crew->stop]);
}

/* Returns false if a report could not be written. */
static bool publish(Run *run)
{
    Session *session = run->session;
    say_why_stopped(run);
    if (run->options->record_times && !run->options->no_execute)
        ledger_save_timings(run->arena, &run->ledger, &run->diag);
    /* A shard leaves the others' tests out, so that the shards' reports add up. */
    RunOutcome reported = run->outcome;
    reported.results = run->outcome.results =
        ledger_results(run->arena, &run->ledger, session->catalog.tests);
    if (reported.shard.count > 0)
        reported.results = ledger_results(run->arena, &run->ledger, run->chosen);
    /* The files come first, as a reader of the standard output may be slow or gone. */
    bool ok = report_write_files(&run->options->report, &reported, &run->diag);
    diag_flush(&run->diag);
    Buf summary = buf_new(run->arena);
    summary_add(&summary, &run->options->display, &run->outcome);
    display_print(&session->display, buf_str(&summary));
    ok &= report_write_standard_output(&run->options->report, &reported, &run->diag);
    return display_check_output(&session->display, &run->diag) && ok;
}

static int exit_status(Run *run, bool is_sound)
{
    const Crew *crew = &run->session->crew;
    if (crew->signal)
        return EXIT_SIGNAL_BASE + crew->signal;
    if (!is_sound || crew->stop == STOP_TROUBLE)
        return EXIT_TROUBLE;
    /* An update may mend the failures that stopped the run, but the rest has still not run. */
    bool must_be_whole = run->options->strict || crew->stop == STOP_MAX_FAILURES;
    if (results_count_failures(run->outcome.results) == 0 &&
        !(must_be_whole && run->outcome.unfinished > 0))
        return 0;
    if (!run->options->ignore_fail)
        return EXIT_TESTS_FAILED;
    buf_add(&run->diag.text,
            STR("\nExiting with status 0 instead of 1 because '--ignore-fail' was specified.\n"));
    return 0;
}

int session_run(Session *session, Tests candidates)
{
    Arena arena = {0};
    Run run = {session, session->options, &arena, diag_new(&arena)};
    int status = EXIT_TROUBLE;
    if (choose(&run, candidates) && claim_scratch(&run)) {
        cache_begin_run(&session->cache, run.options, &session->scratch, run.chosen, &run.diag);
        diag_flush(&run.diag);
        ledger_open(&arena, &run.ledger, session, run.chosen);
        bool is_sound = run_tests(&run);
        cache_end_run(session->cache, &run.diag);
        is_sound &= publish(&run);
        status = exit_status(&run, is_sound);
    }
    diag_flush(&run.diag);
    arena_free(&arena);
    return status;
}
