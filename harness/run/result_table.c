#include "harness/run/result_table.h"

#include "harness/suite/timings.h"

enum { MAX_LOG_BYTES = 1 << 20 };

ResultTable result_table_new(Arena *arena, const Catalog *catalog, Tests chosen,
                             bool keeps_passing_logs)
{
    ResultEntry *entries = NEW_ARRAY(arena, ResultEntry, catalog->tests.len);
    vec_each (test, &catalog->tests)
        entries[(*test)->index].result = result_of(*test, CODE_EXCLUDED);
    vec_each (test, &chosen)
        entries[(*test)->index].result.code = CODE_SKIPPED;
    return (ResultTable){catalog, entries, keeps_passing_logs};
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

void result_table_record(ResultTable *table, Arena *kept, const Test *test, Result result)
{
    ResultEntry *entry = &table->entries[test->index];
    if (entry->runs == 0 || (entry->failures == 0 && result.code != CODE_PASS)) {
        bool keeps_log = table->keeps_passing_logs || result.code != CODE_PASS;
        result.log = keeps_log ? keep(kept, result.log) : (Str){0};
        result.failed_log = keep(kept, result.failed_log);
        result.remarks = keep(kept, result.remarks);
        result.metrics = result.metrics.len ? str_copy(kept, result.metrics) : (Str){0};
        entry->result = result;
    }
    entry->runs++;
    entry->failures += code_is_failure(result.code);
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
        if (!result->cached)
            test->previous_seconds = result->seconds;
        vec_push(arena, &by_suite[test->config->suite->index],
                 (Timing){test->path, test->previous_seconds, test->previously_failed});
    }
    vec_each (suite, &catalog->suites)
        if (by_suite[(*suite)->index].len > 0)
            timings_save(arena, *suite, by_suite[(*suite)->index], also_for_lit, diag);
}
