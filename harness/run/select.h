/* Chooses which of the discovered tests run, and in what order. */
#ifndef HARNESS_RUN_SELECT_H
#define HARNESS_RUN_SELECT_H
#include "base/diag.h"
#include "harness/model/result.h"
#include "harness/model/test.h"

typedef enum { ORDER_SMART, ORDER_LEXICAL, ORDER_RANDOM } TestOrder;

typedef struct {
    Str filter, filter_out; /* Python regexes, searched for in the name without regard to case. */
    Str filter_requires;
    bool filter_failed;
    StrList causes;
    uint32_t max_tests;
    TestOrder order;
    uint32_t shard_number, shard_count;
    Str shard_timings; /* A file that all shards share. */
} SelectOptions;

/* Each of these narrows or reorders `tests` in place. */
bool select_by_name(Arena *arena, const SelectOptions *options, Tests *tests, Diag *diag);
/* Keeps the tests whose REQUIRES lines fit --filter-requires, if that is given. */
bool select_by_requirements(Arena *arena, const SelectOptions *options, Tests *tests, Diag *diag);
/* Keeps this shard's share. That depends on the tests' names and the shared timings alone. */
bool select_shard(Arena *arena, const SelectOptions *options, Tests *tests, Shard *shard,
                  Diag *diag);
/* Keeps the tests that failed last time. If none is on record, keeps all and returns false. */
bool select_failed(Tests *tests);
/* Keeps the tests that last failed for one of these causes. Fails if one is no test's. */
bool select_by_cause(StrList causes, Tests *tests, Diag *diag);
void select_order(Tests *tests, TestOrder order);
#endif
