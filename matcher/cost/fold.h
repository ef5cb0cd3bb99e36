/* Computes instructions whose operands are all constants. Each function gives NULL where LLVM finds
 * no constant, and an opaque constant where LLVM finds one whose value is not computed here. */
#ifndef MATCHER_COST_FOLD_H
#define MATCHER_COST_FOLD_H
#include "matcher/ir/constants.h"

/* With `operands` in place of its own. Folds no phi and no load. */
IrValue *fold_instruction(IrCode *code, const IrValue *instruction, IrValue *const *operands);

/* Of a binary operation, or of a cast, for which `second` is NULL. */
IrValue *fold_operation(IrCode *code, IrOp op, const IrType *type, IrValue *first, IrValue *second);

IrValue *fold_binary(IrCode *code, IrOp op, IrValue *left, IrValue *right);
/* `type` is that of the result. */
IrValue *fold_comparison(IrCode *code, const IrType *type, unsigned predicate, IrValue *left,
                         IrValue *right);
IrValue *fold_bitcast(IrCode *code, const IrType *type, IrValue *value);
/* Also gives NULL where it is not known whether LLVM finds a constant. */
IrValue *fold_intrinsic(IrCode *code, const IrValue *call, IrValue *const *operands);

/* These three are for vectors. The first folds the instruction for each lane. */
IrValue *fold_lanes(IrCode *code, const IrValue *instruction, IrValue *const *operands);
IrValue *fold_shuffle(IrCode *code, const IrType *type, IrValue *const *operands);
IrValue *fold_vector_bitcast(IrCode *code, const IrType *type, IrValue *value);

/* True or false, if the predicate gives the same for each of the possible `outcomes`. */
IrValue *decide_comparison(IrCode *code, unsigned predicate, unsigned outcomes);

/* Reads a variable that is constant. */
IrValue *fold_load(IrCode *code, const IrType *type, const IrValue *address);

/* Which of IR_IF_LESS, IR_IF_EQUAL and IR_IF_GREATER holds. */
#define OUTCOME_OF(left, right) \
    ((left) < (right) ? IR_IF_LESS : (left) > (right) ? IR_IF_GREATER : IR_IF_EQUAL)
#endif
