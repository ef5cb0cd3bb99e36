/* LLVM 22's inliner, as far as its decisions show: what inlining a call would cost, and what the
 * caller is afterwards. It works on its own copy of the code, read a function at a time. */
#ifndef MATCHER_COST_MODEL_H
#define MATCHER_COST_MODEL_H
#include "matcher/cost/target.h"
#include "matcher/ir/code_reader.h"

typedef struct {
    IrCode *code;
    Target target;
    int64_t *uses;          /* Of each of the module's constants, by its index. */
    int64_t *uses_in_doubt; /* The same way: how many LLVM may have more or less. */
    Arena scratch;          /* Lasts for one analysis or one inlining. */
    Arena trial_scratch;
} CostModel;

/* Errors in the text of a function go to `diag` when it is first needed. */
CostModel cost_model_new(Arena *arena, const IrModule *module, Diag *diag);
void cost_model_free(CostModel *model);

/* Adds `change` to the uses of each function that is an operand of the instruction. */
void cost_model_count_uses(CostModel *model, const IrValue *instruction, int change);

/* Whether the function would be dead without this call. */
bool cost_model_is_last_call(const CostModel *model, const IrValue *call, const IrGlobal *callee);

/* Whether LLVM may answer that otherwise. */
bool cost_model_doubts_last_call(const CostModel *model, const IrGlobal *callee);

/* Notes that LLVM may have decided otherwise about a call in `caller`, and why. */
void cost_model_doubt_call(CostModel *model, IrBody *caller, IrValue *call, Str reason);
#endif
