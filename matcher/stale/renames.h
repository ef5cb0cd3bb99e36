/* Aligns the calls of a function with those of its profile, and on the way recognises callees that
 * were renamed: the code calls a function that the profile lacks, where the profile calls a name
 * that no function has. */
#ifndef MATCHER_STALE_RENAMES_H
#define MATCHER_STALE_RENAMES_H
#include "base/align.h"
#include "matcher/stale/anchors.h"
#include "matcher/stale/function_table.h"
#include "matcher/stale/thresholds.h"
#include "matcher/stale/trace.h"

typedef struct {
    SampleThresholds thresholds;
    const IdMap *taken;  /* The keys of the names that some function has. */
    bool load_on_demand; /* Also look among the records that do not count as read. */
    Trace *trace;
} RenameRules;

typedef struct Renames Renames;

/* Finds the definitions that the profile lacks. */
Renames *renames_new(Arena *arena, FunctionTable *table, RenameRules rules);

/* Pairs equal callees and, unless `renames` is NULL, renamed ones. A rename is noted in the table
 * as soon as it is seen, even if the alignment ends up without that pair. */
AlignPairs renames_align(Renames *renames, Arena *arena, Anchors code_calls, Anchors profile_calls);

/* The record to match a function against: by its own name, else its former one. May be NULL. */
const SampleRecord *renames_record(const Renames *renames, const FunctionTable *table,
                                   const ModuleFunction *function);
#endif
