/* Where exceptions go from code that is inlined in place of an invoke. */
#ifndef MATCHER_COST_UNWINDING_H
#define MATCHER_COST_UNWINDING_H
#include "matcher/ir/code.h"

/* Leads each call in `inlined` that may throw, and each `resume`, to the invoke's landing pad. */
void unwinding_redirect(IrCode *code, IrBody *caller, const IrValue *invoke, IrBlockList *inlined);

/* Gives the phis of `block` an edge from `from`, with the values that they have for `model`. */
void unwinding_add_edge_like(IrCode *code, IrBlock *block, const IrBlock *model, IrBlock *from);
#endif
