#include "harness/run/ledger.h"

#include "harness/suite/timings.h"

enum { MAX_LOG_BYTES = 1 << 20 };

static Result blank_result(const Test *test, ResultCode code)
{
    return (Result){test->name, test->config->suite->name, test->path, test->file, code};
}

void ledger_open(Arena *arena, Ledger *ledger, Session *session, Tests chosen)
{
    const ReportOptions *report = &session->options->report;
    *ledger =
        (Ledger){session, NEW_ARRAY(arena, LedgerEntry, session->catalog.tests.len),
                 .keeps_all_logs = !report->failures_only && (report->paths[REPORT_JSON].ptr ||
                                                              report->paths[REPORT_RESULTDB].ptr)};
    vec_each (test, &session->catalog.tests)
        ledger->entries[(*test)->index].result = blank_result(*test, CODE_EXCLUDED);
    vec_each (test, &chosen)
        ledger->entries[(*test)->index].result.code = CODE_SKIPPED;
}

Result ledger_start(const Ledger *ledger, const Worker *worker, const Test *test)
{
    Result result = blank_result(test, CODE_UNRESOLVED);
    result.started = crew_now(worker->crew) - ledger->session->started;
    result.worker = worker->index;
    result.attempts = result.allowed_attempts = 1;
    return result;
}

void ledger_stop_clock(const Ledger *ledger, Result *result)
{
    result->seconds = crew_now(&ledger->session->crew) - ledger->session->started - result->started;
}

static bool keeps_log(const Ledger *ledger, ResultCode code)
{
    return ledger->keeps_all_logs || code != CODE_PASS;
}

bool ledger_wants_log(const Ledger *ledger, ResultCode code)
{
    return keeps_log(ledger, code) || ledger->session->options->display.logs == SHOW_ALL;
}

static Str keep(Arena *arena, Str text)
{
    if (text.len <= MAX_LOG_BYTES)
        return text.len ? str_copy(arena, text) : (Str){0};
    Buf kept = buf_new(arena);
    buf_add(&kept, str_head(text, MAX_LOG_BYTES / 2));
    buf_printf(&kept, "\n[%zu bytes of the log left out]\n", text.len - MAX_LOG_BYTES);
    buf_add(&kept, str_tail(text, MAX_LOG_BYTES / 2));
    return buf_str(&kept);
}

void ledger_record(Ledger *ledger, Worker *worker, const Test *test, Result result)
{
    Session *session = ledger->session;
    LedgerEntry *entry = &ledger->entries[test->index];
    result.finished = true;
    if (code_was_run(result.code) && !result.cached)
        cache_note_activity(session->cache);
    if (result.remarks.len == 0)
        result.remarks = cache_explain_other_format(session->cache, test);
    display_result(&session->display, &result, test->previous_seconds);
    if (entry->runs == 0 || (entry->failures == 0 && result.code != CODE_PASS)) {
        result.log = keeps_log(ledger, result.code) ? keep(&worker->kept, result.log) : (Str){0};
        result.failed_log = keep(&worker->kept, result.failed_log);
        result.remarks = keep(&worker->kept, result.remarks);
        result.metrics = result.metrics.len ? str_copy(&worker->kept, result.metrics) : (Str){0};
        entry->result = result;
    }
    entry->runs++;
    if (!code_is_failure(result.code))
        return;
    entry->failures++;
    if (++ledger->failures == session->options->max_failures)
        crew_stop(&session->crew, STOP_MAX_FAILURES);
}

Results ledger_results(Arena *arena, Ledger *ledger, Tests tests)
{
    Results results = {0};
    vec_each (test, &tests) {
        LedgerEntry *entry = &ledger->entries[(*test)->index];
        if (entry->runs > 1 && entry->failures > 0)
            entry->result.tally =
                str_format(arena, "failed %u of %u runs", entry->failures, entry->runs);
        vec_push(arena, &results, &entry->result);
    }
    results_sort(&results);
    return results;
}

void ledger_save_timings(Arena *arena, const Ledger *ledger, Diag *diag)
{
    const Catalog *catalog = &ledger->session->catalog;
    Timings *by_suite = NEW_ARRAY(arena, Timings, catalog->suites.len);
    vec_each (each, &catalog->tests) {
        Test *test = *each;
        const Result *result = &ledger->entries[test->index].result;
        if (!result->finished)
            continue;
        test->previously_failed = code_is_failure(result->code);
        if (!result->cached)
            test->previous_seconds = result->seconds;
        vec_push(arena, &by_suite[test->config->suite->index],
                 (Timing){test->path, test->previous_seconds, test->previously_failed});
    }
    vec_each (suite, &catalog->suites)
        if (by_suite[(*suite)->index].len > 0)
            timings_save(arena, *suite, by_suite[(*suite)->index], diag);
}
