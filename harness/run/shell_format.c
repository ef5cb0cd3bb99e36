#include "harness/run/formats.h"

#include "base/text.h"
#include "harness/explain/explain.h"
#include "harness/lint/lint.h"
#include "harness/run/first_attempt.h"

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

static void run_with_retries(Ledger *ledger, Worker *worker, Attempt *attempt, Result *result,
                             Buf *remarks)
{
    Arena *arena = &worker->arena;
    uint32_t retries =
        attempt->script.sets_retries ? attempt->script.retries : attempt->test->config->retries;
    result->allowed_attempts = MIN_OF(retries, UINT32_MAX - 1) + 1;
    for (;; result->attempts++) {
        if (result->attempts == 1)
            result->cached = first_attempt_run(ledger->session, worker, attempt, remarks);
        else
            attempt_execute(arena, ledger->session, worker, (AttemptMode){.keeps_scratch = true},
                            attempt);
        note_leaks(remarks, attempt);
        if (attempt->code != CODE_FAIL || result->attempts == result->allowed_attempts ||
            crew_is_stopping(worker->crew))
            return;
        result->failed_log = attempt_log(arena, attempt);
    }
}

static const Explanation *explain_in_words(Arena *arena, const Test *test, Str headline, Str text)
{
    Explanation *explanation = NEW(arena, Explanation);
    text = str_copy(arena, text);
    *explanation = (Explanation){headline, text, text, test->file};
    return explanation;
}

static void apply_strictness(const Ledger *ledger, Worker *worker, const Attempt *attempt,
                             Result *result)
{
    Diag findings = diag_new(&worker->arena);
    bool is_faulty =
        lint_test(&worker->arena, &ledger->session->mentions, attempt->test, &findings) > 0;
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

static void conclude(const Ledger *ledger, Worker *worker, const Attempt *attempt, Result *result)
{
    result->code =
        attempt->code == CODE_PASS && result->attempts > 1 ? CODE_FLAKYPASS : attempt->code;
    if (result->code != CODE_FLAKYPASS)
        result->failed_log = (Str){0};
    if (attempt->expected_to_fail)
        result->code = code_when_expected_to_fail(result->code);
    if (ledger_wants_log(ledger, result->code))
        result->log = attempt_log(&worker->arena, attempt);
    if (result->code == CODE_XPASS)
        result->explanation = explain_in_words(
            &worker->kept, attempt->test, STR("passed, but is expected to fail"),
            STR("  The test passed, but is expected to fail. If it is fixed, remove its XFAIL.\n"));
    else if (code_is_failure(result->code))
        result->explanation = explain_attempt(&worker->kept, &worker->arena, attempt);
    else if (ledger->session->options->strict && result->code != CODE_EXCLUDED)
        apply_strictness(ledger, worker, attempt, result);
}

void shell_format_run(Ledger *ledger, Worker *worker, const Test *test)
{
    Result result = ledger_start(ledger, worker, test);
    Buf remarks = buf_new(&worker->arena);
    Attempt attempt;
    if (attempt_prepare(&worker->arena, ledger->session, test, &attempt))
        run_with_retries(ledger, worker, &attempt, &result, &remarks);
    if (attempt.code != CODE_SKIPPED) {
        ledger_stop_clock(ledger, &result);
        conclude(ledger, worker, &attempt, &result);
        result.remarks = buf_str(&remarks);
        ledger_record(ledger, worker, test, result);
    }
    shell_result_release(&attempt.shell);
}
