/* Changes a caller as LLVM's inliner would, so that later costs and decisions see what LLVM sees.
 */
#ifndef MATCHER_COST_INLINER_H
#define MATCHER_COST_INLINER_H
#include "matcher/cost/model.h"

/* Replaces a direct call by the body of its callee, which must have been read. Adds the calls that
 * this brings, without intrinsics, to `new_calls` in `arena`. Returns false, having changed
 * nothing, if the two functions handle exceptions or garbage in different ways. */
bool inliner_inline(CostModel *model, IrBody *caller, IrValue *call, Arena *arena,
                    IrValues *new_calls);

/* Has an indirect call test for `target` and call it directly. Gives the direct call, or NULL if
 * the target cannot take the call's arguments. `indirect` becomes the call that is left for others.
 */
IrValue *inliner_promote(CostModel *model, IrBody *caller, IrValue **indirect, IrGlobal *target);
#endif
