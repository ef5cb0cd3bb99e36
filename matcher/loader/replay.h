/* Inlines a function's calls as LLVM's profile loader does: those for which its record has an
 * inlinee and that are hot, cheap and legal, and then the calls that these bring with them. */
#ifndef MATCHER_LOADER_REPLAY_H
#define MATCHER_LOADER_REPLAY_H
#include "matcher/cost/cost.h"
#include "matcher/loader/function_records.h"
#include "matcher/loader/inline_policy.h"

/* Calls that share a site multiply at each depth, so the growth of one function is limited. */
enum { REPLAY_MAX_FRAMES = 1000000, REPLAY_MAX_INSTRUCTIONS = 2000000 };

typedef struct {
    const IrLocation *location;
    const IrFunction *callee;
    const SampleRecord *record;
    InlineCost cost;
    int threshold;
    bool is_preinlined; /* The profile asked for it, whatever the cost. */
} InlinedCall;

typedef struct {
    VEC(InlinedCall) inlined; /* In the order in which LLVM inlines them. */
    Str unknown; /* What the model did not know about the first call that it left on an estimate. */
    bool is_cut_short;
} Replay;

/* What lasts from one function to the next. */
typedef struct {
    const FunctionTable *table;
    InlinePolicy policy;
    CostModel model;
    FunctionRecords *records;
    IdMap by_profile_name; /* The targets of indirect calls. */
} Replayer;

/* Allocates the result in `arena`. A malformed function is reported to the model's Diag. */
Replay replay_function(Arena *arena, Replayer *replayer, const IrFunction *function,
                       FunctionRecord record);
#endif
