#include "matcher/cost/model.h"

typedef struct {
    Arena *arena;
    int64_t *uses;
    IrConstants unopened; /* Aggregates and expressions whose own operands are not counted yet. */
} UseCounter;

/* An aggregate uses its operands once, however often it is used itself. */
static void count_operands(UseCounter *counter, IrConstants operands)
{
    vec_each (operand, &operands) {
        if (counter->uses[(*operand)->index]++ == 0 && !(*operand)->text)
            vec_push(counter->arena, &counter->unopened, *operand);
    }
}

static void count_global(UseCounter *counter, const IrConstant *global)
{
    const IrFunction *function = global->function;
    count_operands(counter, function ? function->operands : global->operands);
    if (!function)
        return;
    vec_each (call, &function->calls) {
        if (call->callee)
            counter->uses[call->callee->global->index]++;
    }
}

static int64_t *count_uses(Arena *arena, const IrModule *module)
{
    UseCounter counter = {arena, NEW_ARRAY(arena, int64_t, module->constant_count)};
    vec_each (entry, &module->globals)
        count_global(&counter, entry->value);
    vec_each (entry, &module->numbered_globals)
        count_global(&counter, entry->value);
    while (counter.unopened.len > 0)
        count_operands(&counter, counter.unopened.items[--counter.unopened.len]->operands);
    return counter.uses;
}

CostModel cost_model_new(Arena *arena, const IrModule *module, Diag *diag)
{
    Target target = target_of(module);
    return (CostModel){ir_code_new(arena, module, target.layout, diag), target,
                       count_uses(arena, module),
                       NEW_ARRAY(arena, int64_t, module->constant_count)};
}

void cost_model_free(CostModel *model)
{
    arena_free(&model->scratch);
    arena_free(&model->trial_scratch);
}

void cost_model_count_uses(CostModel *model, const IrValue *instruction, int change)
{
    for (size_t i = 0; i < instruction->operands.len; i++) {
        const IrValue *operand = ir_operand(instruction, i);
        if (operand->kind != IR_ADDRESS || !operand->global || !operand->global->function)
            continue;
        size_t index = operand->global->constant->index;
        model->uses[index] += change;
        model->uses_in_doubt[index] += change >= 0 && instruction->flags & IR_IN_DOUBT;
    }
}

bool cost_model_is_last_call(const CostModel *model, const IrValue *call, const IrGlobal *callee)
{
    return callee->is_local && ir_callee(call) == callee &&
           model->uses[callee->constant->index] == 1;
}

bool cost_model_doubts_last_call(const CostModel *model, const IrGlobal *callee)
{
    size_t index = callee->constant->index;
    int64_t in_doubt = model->uses_in_doubt[index];
    return callee->is_local && in_doubt > 0 && model->uses[index] - in_doubt <= 1;
}

void cost_model_doubt_call(CostModel *model, IrBody *caller, IrValue *call, Str reason)
{
    ir_note_inexact(caller, reason);
    if (call->flags & IR_IN_DOUBT)
        return;
    call->flags |= IR_IN_DOUBT;
    cost_model_count_uses(model, call, 0);
}
