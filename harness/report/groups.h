/* A run's failures, grouped by their causes. */
#ifndef HARNESS_REPORT_GROUPS_H
#define HARNESS_REPORT_GROUPS_H
#include "base/buf.h"
#include "harness/model/result.h"

/* Each group keeps the order of `results`; its first stands for all. */
typedef VEC(Results) FailureGroups;

/* The largest first. */
FailureGroups groups_of(Arena *arena, Results results);

/* Adds nothing for fewer than two failures. `can_rerun` says whether --cause knows the groups. */
void groups_add_summary(Buf *out, Results results, bool colour, bool can_rerun);
#endif
