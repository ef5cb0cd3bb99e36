/* Whether a call may be inlined, and at what cost. */
#ifndef MATCHER_COST_COST_H
#define MATCHER_COST_COST_H
#include "matcher/cost/model.h"

typedef enum {
    INLINE_NEVER,  /* Only probably, if `unknown` is not empty. */
    INLINE_ALWAYS, /* The callee or the call is `alwaysinline`. */
    INLINE_AT_COST,
    INLINE_AT_UNKNOWN_COST, /* Nothing forbids it, and `cost` is only an estimate. */
} InlineVerdict;

typedef struct {
    InlineVerdict verdict;
    int cost;
    Str unknown;         /* What the model does not know, as a phrase: "the target 'riscv64'". */
    bool may_be_far_off; /* That leaves the decision open, however low the estimate is. */
} InlineCost;

/* `call` is a direct call, in `caller`, of a function that the module defines. */
InlineCost cost_of_inlining(CostModel *model, IrBody *caller, IrValue *call, bool allow_recursive);
#endif
