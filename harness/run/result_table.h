/* Keeps the results of a run as the workers deliver them. */
#ifndef HARNESS_RUN_RESULT_TABLE_H
#define HARNESS_RUN_RESULT_TABLE_H
#include "harness/model/result.h"
#include "harness/run/log_store.h"

typedef struct {
    Result result;
    uint32_t runs, failures; /* More than one under --repeat, where the first failure stands. */
} ResultEntry;

typedef struct {
    const Catalog *catalog;
    ResultEntry *entries; /* By the test's index in the catalog. */
    bool keeps_passing_logs;
    LogStore logs; /* The owner frees it. */
} ResultTable;

/* Until they are recorded, the chosen tests count as skipped and the others as excluded. */
ResultTable result_table_new(Arena *arena, const Catalog *catalog, Tests chosen,
                             bool keeps_passing_logs, Str temporary);

/* Copies what it keeps, into `kept` or the logs, except the explanation. Any worker may call this,
 * but no two for one test. */
void result_table_record(ResultTable *table, Arena *kept, const Test *test, Result result);

/* Lets `result`, which is about to be recorded, take the place of the test's failure. A pass
 * becomes a flaky one. */
void result_table_supersede(ResultTable *table, const Test *test, Result *result);

/* The results of `tests`, sorted. */
Results result_table_results(Arena *arena, ResultTable *table, Tests tests);
void result_table_save_timings(Arena *arena, const ResultTable *table, bool also_for_lit,
                               Diag *diag);
#endif
