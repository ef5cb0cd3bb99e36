/* Finds a constant or an existing value that an instruction equals. These are the rules of LLVM's
 * simplifier that arguments commonly bring into play. Each function gives NULL if it finds none. */
#ifndef MATCHER_COST_SIMPLIFY_H
#define MATCHER_COST_SIMPLIFY_H
#include "matcher/ir/constants.h"

/* The branch condition that leads to the instruction's block, if it has just one predecessor. */
typedef struct {
    const IrValue *condition; /* May be NULL. */
    bool holds;
} Guard;

/* On the way from the instruction that ends a block to `target`, and on the only way to a block. */
Guard guard_of_edge(const IrValue *end, const IrBlock *target);
Guard guard_of_block(const IrBlock *block);

IrValue *simplify_instruction(IrCode *code, IrValue *instruction, Guard guard);

/* `flags` are an instruction's. */
IrValue *simplify_binary(IrCode *code, IrOp op, unsigned flags, IrValue *left, IrValue *right);

/* For integers and pointers, but not vectors. */
IrValue *simplify_comparison(IrCode *code, unsigned predicate, IrValue *left, IrValue *right,
                             Guard guard);

/* What an extractvalue would find in `aggregate`, if an insertvalue has put it there. */
IrValue *simplify_extraction(const IrValue *extraction, const IrValue *aggregate);

/* True or false, if the guard settles the condition. */
IrValue *simplify_under_guard(IrCode *code, const IrValue *condition, Guard guard);
#endif
