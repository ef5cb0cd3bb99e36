#include "harness/run/run.h"

#include "base/file.h"
#include "harness/run/job_queue.h"

#include <time.h>

static bool choose(Run *run, Tests candidates)
{
    const SelectOptions *select = &run->options->select;
    size_t discovered = run->session->catalog.tests.len;
    bool gives_notes = run->session->options->diagnostics >= DIAGNOSE_NOTES;
    /* Without the whole record, "nothing failed last time" would be a guess. */
    if (select->filter_failed && run->session->has_damaged_timings)
        return diag_fail(&run->diag,
                         "--filter-failed cannot tell which tests failed; run them all once");
    vec_each (test, &candidates)
        vec_push(&run->arena, &run->chosen, *test);
    if (!select_by_name(&run->arena, select, &run->chosen, &run->diag) ||
        !select_by_requirements(&run->arena, select, &run->chosen, &run->diag))
        return false;
    if (run->chosen.len == 0 && !run->options->allow_empty_runs)
        return diag_fail(&run->diag,
                         "filter did not match any tests (of %zu discovered).  Use "
                         "'--allow-empty-runs' to suppress this error.",
                         discovered);
    if (select->shard_count > 0) {
        size_t all = run->chosen.len;
        if (!select_shard(&run->arena, select, &run->chosen, &run->outcome.shard, &run->diag))
            return false;
        if (run->options->exec.exclude_xfail)
            run->outcome.shard.plan =
                str_concat(&run->arena, run->outcome.shard.plan, STR("-xfail"));
        if (gives_notes)
            diag_note(&run->diag, NULL, (Str){0}, "Selecting shard %u/%u = size %zu/%zu",
                      select->shard_number, select->shard_count, run->chosen.len, all);
    }
    /* What follows differs between machines, so it comes after the sharding. */
    size_t whole = run->chosen.len;
    if (run->options->exec.no_execute)
        run->outcome.partial = STR("--no-execute");
    if (select->filter_failed) {
        bool has_record = select_failed(&run->chosen);
        if (run->chosen.len < whole)
            run->outcome.partial = STR("--filter-failed");
        if (gives_notes && run->chosen.len == 0)
            diag_note(&run->diag, NULL, (Str){0}, "no test failed when it last ran");
        else if (gives_notes && !has_record)
            diag_note(&run->diag, NULL, (Str){0},
                      "no earlier run is on record, so every test runs");
    }
    if (select->causes.len > 0 && !select_by_cause(select->causes, &run->chosen, &run->diag))
        return false;
    if (select->causes.len > 0)
        run->outcome.partial = STR("--cause");
    select_order(&run->chosen, select->order);
    return true;
}

static void record(void *sink, Worker *worker, const Test *test, Result result)
{
    Run *run = sink;
    result.finished = true;
    if (run->is_rerunning)
        result_table_supersede(&run->table, test, &result);
    if (code_is_failure(result.code))
        result.cause = result_find_cause(&worker->kept, &result);
    vec_each (hook, &run->formats.hooks)
        if ((*hook)->on_result)
            (*hook)->on_result(*hook, test, &result);
    event_send(run->session->listeners, (RunEvent){ON_TEST_FINISHED, test, &result});
    result_table_record(&run->table, &worker->kept, test, result);
    if (code_is_failure(result.code) && ++run->failures == run->options->max_failures)
        worker_pool_stop(worker->pool, STOP_MAX_FAILURES);
}

static void narrow(Run *run, AttemptHook *hook)
{
    Arena scratch = {0};
    Tests *chosen = &run->chosen;
    Result *results = NEW_ARRAY(&scratch, Result, chosen->len);
    for (size_t i = 0; i < chosen->len; i++)
        results[i] = result_of(chosen->items[i], CODE_EXCLUDED);
    hook->narrow(hook, &run->session->scratch, *chosen, results, &run->diag);
    size_t kept = 0;
    for (size_t i = 0; i < chosen->len; i++)
        if (results[i].is_unaffected)
            run->table.entries[chosen->items[i]->index].result = results[i];
        else
            chosen->items[kept++] = chosen->items[i];
    if (kept < chosen->len)
        run->outcome.partial = str_from(hook->flag);
    run->outcome.unaffected += chosen->len - kept;
    chosen->len = kept;
    arena_free(&scratch);
}

static void apply_max_tests(Run *run)
{
    size_t most = run->options->select.max_tests;
    for (; most > 0 && run->chosen.len > most; run->chosen.len--) {
        run->table.entries[(*vec_last(&run->chosen))->index].result.code = CODE_EXCLUDED;
        run->outcome.partial = STR("--max-tests");
    }
}

static void prepare(Run *run, AttemptHooks hooks)
{
    Session *session = run->session;
    const RunOptions *options = run->options;
    uint32_t workers = (uint32_t)MIN_OF(MIN_OF(options->workers, WORKER_POOL_MAX), run->chosen.len);
    run->formats = (FormatRun){
        .exec = options->exec,
        .scratch = &session->scratch,
        .bridge = &session->bridge,
        .catalog = &session->catalog,
        .strict = options->strict ? &session->tests_by_file : NULL,
        .workers = workers,
        .shuffles = options->select.order == ORDER_RANDOM,
        .splits_programs = options->gtest_sharding,
        .wants_passing_logs = options->shows_passing_logs || options->keeps_passing_logs,
        .listeners = session->listeners,
        .debug_command = options->debug_command,
        .repeats = options->repeat > 1,
        .record = record,
        .sink = run,
    };
    vec_each (hook, &hooks)
        if (!options->exec.no_execute &&
            (*hook)->begin_run(*hook, &session->scratch, run->chosen, workers, &run->diag))
            vec_push(&run->arena, &run->formats.hooks, *hook);
    run->table = result_table_new(&run->arena, &session->catalog, run->chosen,
                                  options->keeps_passing_logs, session->scratch.temporary);
    vec_each (hook, &run->formats.hooks)
        if ((*hook)->narrow)
            narrow(run, *hook);
    apply_max_tests(run);
    diag_flush(&run->diag);
    run->outcome.workers = run->formats.workers = (uint32_t)MIN_OF(workers, run->chosen.len);
    run->formats.test_count = run->chosen.len;
    run->outcome.started_epoch = (double)time(NULL);
}

static bool check_rerun_pattern(Run *run)
{
    PyRegex regex = pyregex_compile(&run->arena, run->options->rerun_pattern, PYREGEX_PLAIN);
    bool is_valid = regex.code;
    pyregex_free(&regex);
    return is_valid ||
           diag_fail(&run->diag, "--rerun-failed-serially has an %.*s", STR_ARG(regex.problem));
}

static Tests find_failures_to_rerun(Run *run)
{
    Tests found = {0};
    PyRegex regex = pyregex_compile(&run->arena, run->options->rerun_pattern, PYREGEX_PLAIN);
    vec_each (test, &run->chosen) {
        const Result *result = &run->table.entries[(*test)->index].result;
        if (code_is_failure(result->code) && pyregex_search(&regex, result->log) == PYREGEX_MATCH)
            vec_push(&run->arena, &found, *test);
    }
    pyregex_free(&regex);
    return found;
}

static bool may_go_on(const Run *run)
{
    return !run->has_broken_down && !worker_pool_is_stopping(&run->session->pool);
}

static void run_rounds(Run *run, const FormatRun *formats, Tests tests, size_t discovered)
{
    Session *session = run->session;
    uint32_t rounds = run->options->repeat;
    event_send(session->listeners,
               (RunEvent){ON_RUN_STARTED, .outcome = &(RunOutcome){.workers = formats->workers},
                          .tests = tests, .discovered = discovered, .repeat = rounds});
    for (uint32_t round = 0; round < rounds && tests.len > 0 && may_go_on(run); round++)
        run->has_broken_down = !job_queue_run(&session->pool, formats, tests);
    event_send(session->listeners, (RunEvent){ON_TESTS_ENDED});
}

static void rerun_serially(Run *run)
{
    Tests failures = find_failures_to_rerun(run);
    if (failures.len == 0)
        return;
    diag_note(&run->diag, NULL, (Str){0}, "rerunning %zu failed test(s) with a single worker",
              failures.len);
    diag_flush(&run->diag);
    FormatRun serial = run->formats;
    serial.workers = 1;
    serial.hooks = (AttemptHooks){0};
    run->is_rerunning = true;
    run->failures -= (unsigned)failures.len;
    run_rounds(run, &serial, failures, failures.len);
}

void run_tests(Run *run, Session *session, const RunOptions *options, AttemptHooks hooks,
               Tests candidates)
{
    *run = (Run){session, options, .diag = diag_new(&run->arena)};
    run->has_started = (!options->rerun_pattern.ptr || check_rerun_pattern(run)) &&
                       choose(run, candidates) &&
                       session_claim_scratch(session, run->chosen, &run->diag);
    if (!run->has_started)
        return;
    prepare(run, hooks);
    worker_pool_begin(&session->pool, MAX_OF(options->max_time, options->time_box));
    run_rounds(run, &run->formats, run->chosen, session->catalog.tests.len);
    if (options->rerun_pattern.ptr && may_go_on(run))
        rerun_serially(run);
}

static void say_why_stopped(Run *run)
{
    static const char *const reasons[] = {
        [STOP_SIGNAL] = "interrupted",
        [STOP_MAX_TIME] = "reached timeout",
        [STOP_MAX_FAILURES] = "reached maximum number of test failures",
    };
    const WorkerPool *pool = &run->session->pool;
    if (pool->stop == STOP_TROUBLE)
        diag_fail(&run->diag, "cannot start %u workers: %s", run->outcome.workers,
                  file_error(pool->trouble));
    else if (pool->stop != STOP_NONE)
        diag_warning(&run->diag, NULL, (Str){0}, "%s, skipping remaining tests",
                     reasons[pool->stop]);
}

/* Under --repeat, a test needs all its rounds unless it has failed. */
static bool is_unfinished(const Run *run, const Test *test)
{
    const ResultEntry *entry = &run->table.entries[test->index];
    return !entry->result.finished || (entry->failures == 0 && entry->runs < run->options->repeat);
}

static bool has_finished_any(const Run *run)
{
    vec_each (test, &run->chosen)
        if (run->table.entries[(*test)->index].result.finished)
            return true;
    return false;
}

/* Returns false if a listener could not do its part. */
static bool publish(Run *run)
{
    Session *session = run->session;
    run->outcome.seconds = worker_pool_now(&session->pool);
    vec_each (test, &run->chosen)
        run->outcome.unfinished += is_unfinished(run, *test);
    Buf summary = buf_new(&run->arena);
    vec_each (hook, &run->formats.hooks) {
        if ((*hook)->add_summary)
            (*hook)->add_summary(*hook, &summary);
        if ((*hook)->end_run)
            (*hook)->end_run(*hook, &run->diag);
    }
    run->outcome.hook_summary = buf_str(&summary);
    say_why_stopped(run);
    if (run->options->record_times && !run->options->exec.no_execute)
        result_table_save_timings(&run->arena, &run->table, run->options->records_lit_times,
                                  &run->diag);
    run->outcome.results = result_table_results(&run->arena, &run->table, session->catalog.tests);
    RunOutcome own = run->outcome;
    if (own.shard.count > 0)
        own.results = result_table_results(&run->arena, &run->table, run->chosen);
    return event_send(session->listeners, (RunEvent){ON_RUN_FINISHED, .outcome = &run->outcome,
                                                     .own_outcome = &own, .diag = &run->diag});
}

static int exit_status(Run *run, bool is_sound)
{
    const WorkerPool *pool = &run->session->pool;
    if (pool->signal)
        return EXIT_SIGNAL_BASE + pool->signal;
    if (!is_sound || pool->stop == STOP_TROUBLE)
        return EXIT_TROUBLE;
    /* An update may mend the failures that stopped the run, but the rest has still not run. */
    bool is_time_boxed =
        pool->stop == STOP_MAX_TIME && run->options->time_box > 0 && has_finished_any(run);
    if (results_count_failures(run->outcome.results) == 0 &&
        (run->outcome.unfinished == 0 || is_time_boxed))
        return 0;
    if (!run->options->ignore_fail)
        return EXIT_TESTS_FAILED;
    buf_add(&run->diag.text,
            STR("\nExiting with status 0 instead of 1 because '--ignore-fail' was specified.\n"));
    return 0;
}

int run_finish(Run *run)
{
    int status =
        run->has_started ? exit_status(run, publish(run) && !run->has_broken_down) : EXIT_TROUBLE;
    diag_flush(&run->diag);
    log_store_free(&run->table.logs);
    arena_free(&run->arena);
    return status;
}
