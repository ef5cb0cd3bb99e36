/* Copies a callee's blocks for one call, leaving out what the arguments make needless. */
#ifndef MATCHER_COST_CLONE_H
#define MATCHER_COST_CLONE_H
#include "matcher/cost/model.h"

/* The copies are numbered for `caller` but not part of it yet, and still have their `ret`s. The
 * entry comes first. `arguments` has a value for each of the callee's parameters. */
IrBlockList clone_body(CostModel *model, IrBody *caller, const IrValue *call,
                       IrValue *const *arguments);
#endif
