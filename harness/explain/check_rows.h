/* Lays the directives around a failure beside the input. */
#ifndef HARNESS_EXPLAIN_CHECK_ROWS_H
#define HARNESS_EXPLAIN_CHECK_ROWS_H
#include "harness/check/lines.h"
#include "harness/check/run.h"
#include "harness/explain/rows.h"

typedef struct {
    const CheckResult *result; /* Has its matches recorded, and stopped at the failure. */
    const CheckEvent *event;
    LineIndex *input_lines;
} CheckFailure;

typedef struct {
    Rows rows;
    size_t failed;               /* The index of the failed directive's row. */
    size_t differing_directives; /* That one included. */
} CheckRows;

/* A few directives that held, the failed one, and what follows it in its block. The result's
 * variables take the values that those later directives would give them. */
CheckRows check_rows(Arena *arena, const CheckFailure *failure);
#endif
