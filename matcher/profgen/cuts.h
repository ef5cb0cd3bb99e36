/* The calls that have no probe. A profile cannot name such a call, so what ran under it is
 * recorded without its callers. */
#ifndef MATCHER_PROFGEN_CUTS_H
#define MATCHER_PROFGEN_CUTS_H
#include "matcher/profgen/binary.h"
#include "matcher/profgen/counts.h"

/* A zeroed set is empty. */
typedef struct {
    IdMap by_call;
} Cuts;

/* Notes that `samples` of `table` lost their callers at `call`. Finish one table before the next.
 */
void cuts_add(Arena *arena, Cuts *cuts, InstructionId call, const CountTable *table,
              uint64_t samples);

/* Adds one note for each call, the costliest first. */
void cuts_explain(Arena *arena, const Cuts *cuts, const Binary *binary, Diag *diag);
#endif
