/* A file with RUN lines: its attempts, its verdict and its explanation. */
#include "harness/formats/format.h"

#include "base/text.h"
#include "harness/exec/failed_files.h"
#include "harness/explain/explain.h"
#include "harness/lint/lint.h"

static void note_leaks(Buf *remarks, const Attempt *attempt)
{
    if (attempt->code == CODE_TIMEOUT)
        return;
    vec_each (process, &attempt->shell.leaked) {
        buf_add(remarks, STR("leaked process: '"));
        text_add_one_line(remarks, process->name);
        buf_printf(remarks, "' (pid %d) outlived the test, and was killed\n", process->pid);
    }
}

static void run_with_retries(const FormatRun *run, Worker *worker, Attempt *attempt, Result *result,
                             Buf *remarks)
{
    Arena *arena = &worker->arena;
    uint32_t retries =
        attempt->script.sets_retries ? attempt->script.retries : attempt->test->config->retries;
    result->allowed_attempts = MIN_OF(retries, UINT32_MAX - 1) + 1;
    Str kept_files = {0};
    for (;; result->attempts++) {
        if (result->attempts == 1)
            hooks_run_attempt(run->hooks, (HookCall){worker, attempt, result, remarks,
                                                     .tests_in_run = run->test_count});
        else
            attempt_execute(arena, worker, (AttemptMode){.keeps_scratch = true}, attempt);
        note_leaks(remarks, attempt);
        if (attempt->code != CODE_FAIL || result->attempts == result->allowed_attempts ||
            worker_pool_is_stopping(worker->pool))
            break;
        result->failed_log = attempt_log(arena, attempt);
        kept_files = failed_files_keep(arena, attempt);
    }
    bool has_failed = code_is_failure(attempt->code);
    if (has_failed && run->repeats && !attempt->expected_to_fail)
        buf_add(remarks, failed_files_keep(arena, attempt));
    else if (has_failed && kept_files.len > 0)
        failed_files_drop(arena, attempt);
    else
        buf_add(remarks, kept_files);
}

static const Explanation *explain_in_words(Arena *arena, const Test *test, Str headline, Str text)
{
    Explanation *explanation = NEW(arena, Explanation);
    text = str_copy(arena, text);
    *explanation = (Explanation){headline, text, text, test->file};
    return explanation;
}

static void apply_strictness(const FormatRun *run, Worker *worker, const Attempt *attempt,
                             Result *result)
{
    Diag findings = diag_new(&worker->arena);
    bool is_faulty = lint_test(&worker->arena, run->strict, attempt->test, &findings) > 0;
    if (result->code == CODE_XFAIL)
        is_faulty |= lint_failed_for_missing_command(attempt, &findings);
    if (!is_faulty)
        return;
    result->code = CODE_FAIL;
    result->cached = false;
    result->log = buf_str(&findings.text);
    result->explanation = explain_in_words(&worker->kept, attempt->test,
                                           STR("--strict found a fault in the test"), result->log);
}

static void conclude(const FormatRun *run, Worker *worker, const Attempt *attempt, Result *result)
{
    result->code =
        attempt->code == CODE_PASS && result->attempts > 1 ? CODE_FLAKYPASS : attempt->code;
    if (result->code != CODE_FLAKYPASS)
        result->failed_log = (Str){0};
    if (attempt->expected_to_fail)
        result->code = code_when_expected_to_fail(result->code);
    if (run->wants_passing_logs || result->code != CODE_PASS)
        result->log = attempt_log(&worker->arena, attempt);
    if (result->code == CODE_XPASS)
        result->explanation = explain_in_words(
            &worker->kept, attempt->test, STR("passed, but is expected to fail"),
            STR("  The test passed, but is expected to fail. If it is fixed, remove its XFAIL.\n"));
    else if (code_is_failure(result->code))
        result->explanation =
            explain_attempt(&worker->kept, &worker->arena, attempt, run->debug_command);
    else if (run->strict && result->code != CODE_EXCLUDED)
        apply_strictness(run, worker, attempt, result);
}

static bool run_test(const FormatRun *run, Worker *worker, Tests batch)
{
    const Test *test = batch.items[0];
    Result result = format_start_result(worker, test);
    Buf remarks = buf_new(&worker->arena);
    Attempt attempt;
    if (attempt_prepare(&worker->arena, run->exec, run->scratch, test, &attempt))
        run_with_retries(run, worker, &attempt, &result, &remarks);
    if (attempt.code != CODE_SKIPPED) {
        result.seconds = worker_pool_now(worker->pool) - result.started;
        conclude(run, worker, &attempt, &result);
        result.remarks = buf_str(&remarks);
        run->record(run->sink, worker, test, result);
    }
    shell_result_release(&attempt.shell);
    return true;
}

const Format shell_format = {.run = run_test};
