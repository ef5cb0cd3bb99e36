/* Pairs directives with the lines that they were meant for, keeping the order of both. */
#ifndef HARNESS_UPDATE_ALIGNMENT_H
#define HARNESS_UPDATE_ALIGNMENT_H
#include "harness/check/run.h"

/* Of rows times lines. */
enum { ALIGNMENT_MAX_CELLS = 1 << 22 };
#define ROW_IS_GONE SIZE_MAX

/* What it costs a row to take a line that something else has more right to. */
enum { COST_CLAIMED = 60, COST_SURELY_CLAIMED = 300 };

typedef VEC(const CheckDirective *) Rows;

typedef struct {
    const CheckResult *result;
    Rows rows; /* Lines may be skipped before a CHECK, and have to be added before the others. */
    StrList lines;
    const uint32_t *claim_costs; /* By line; may be NULL. */
    bool has_all_rows;           /* The last one ends its chain. */
    bool knows_variables;        /* They have the values that the first row would see. */
    bool keeps_every_row;
} AlignmentJob;

/* The index of each row's line, or ROW_IS_GONE. NULL if there are too many, or too few lines. */
const size_t *alignment_find(Arena *arena, const AlignmentJob *job);

/* A row is a directive with any SAME and NOT after it. */
static inline bool row_is_chained(const CheckDirective *directive)
{
    return directive->kind == CHECK_NEXT || directive->kind == CHECK_EMPTY;
}

/* The first directive after this one that is neither SAME nor NOT; NULL if there is none. */
const CheckDirective *row_after(const CheckFile *file, const CheckDirective *directive);
#endif
