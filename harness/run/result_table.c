#include "harness/run/result_table.h"

#include "harness/suite/timings.h"

ResultTable result_table_new(Arena *arena, const Catalog *catalog, Tests chosen,
                             bool keeps_passing_logs, Str temporary)
{
    ResultEntry *entries = NEW_ARRAY(arena, ResultEntry, catalog->tests.len);
    vec_each (test, &catalog->tests)
        entries[(*test)->index].result = result_of(*test, CODE_EXCLUDED);
    vec_each (test, &chosen)
        entries[(*test)->index].result.code = CODE_SKIPPED;
    return (ResultTable){
        catalog, entries, keeps_passing_logs, {temporary, PTHREAD_MUTEX_INITIALIZER}};
}

void result_table_record(ResultTable *table, Arena *kept, const Test *test, Result result)
{
    ResultEntry *entry = &table->entries[test->index];
    if (entry->runs == 0 || (entry->failures == 0 && result.code != CODE_PASS)) {
        bool keeps_log = table->keeps_passing_logs || result.code != CODE_PASS;
        bool is_mapped;
        result.log =
            log_store_keep(&table->logs, keeps_log ? result.log : (Str){0}, &result.log_is_mapped);
        result.failed_log = log_store_keep(&table->logs, result.failed_log, &is_mapped);
        result.remarks = log_store_keep(&table->logs, result.remarks, &is_mapped);
        result.metrics = result.metrics.len ? str_copy(kept, result.metrics) : (Str){0};
        entry->result = result;
    }
    entry->runs++;
    entry->failures += code_is_failure(result.code);
}

void result_table_supersede(ResultTable *table, const Test *test, Result *result)
{
    ResultEntry *entry = &table->entries[test->index];
    entry->runs = entry->failures = 0;
    if (result->code != CODE_PASS && result->code != CODE_FLAKYPASS)
        return;
    result->code = CODE_FLAKYPASS;
    result->failed_log = entry->result.log;
    result->attempts += entry->result.attempts;
    result->allowed_attempts += entry->result.allowed_attempts;
}

Results result_table_results(Arena *arena, ResultTable *table, Tests tests)
{
    Results results = {0};
    vec_each (test, &tests) {
        ResultEntry *entry = &table->entries[(*test)->index];
        if (entry->runs > 1 && entry->failures > 0)
            entry->result.tally =
                str_format(arena, "failed %u of %u runs", entry->failures, entry->runs);
        vec_push(arena, &results, &entry->result);
    }
    results_sort(&results);
    return results;
}

void result_table_save_timings(Arena *arena, const ResultTable *table, bool also_for_lit,
                               Diag *diag)
{
    const Catalog *catalog = table->catalog;
    Timings *by_suite = NEW_ARRAY(arena, Timings, catalog->suites.len);
    vec_each (each, &catalog->tests) {
        Test *test = *each;
        const Result *result = &table->entries[test->index].result;
        if (!result->finished)
            continue;
        test->previously_failed = code_is_failure(result->code);
        test->previous_cause = test->previously_failed ? result->cause.id : 0;
        if (!result->cached)
            test->previous_seconds = result->seconds;
        vec_push(arena, &by_suite[test->config->suite->index],
                 (Timing){test->path, test->previous_seconds, test->previously_failed,
                          test->previous_cause});
    }
    vec_each (suite, &catalog->suites)
        if (by_suite[(*suite)->index].len > 0)
            timings_save(arena, *suite, by_suite[(*suite)->index], also_for_lit, diag);
}
