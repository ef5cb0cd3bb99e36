#include "matcher/cost/trial.h"

#include "matcher/cost/facts.h"
#include "matcher/cost/trial_graph.h"

/* A trial that has shown nothing by then is given up. */
enum { MOST_RESULTS = 300, MOST_WORK = 12000 };

/* Returns whether any value of the result's type has equalled it in every round so far. */
static bool compare_with_others(Trial *trial, IrValue *result, bool is_fast_math)
{
    bool may_equal_any = false;
    for (TrialNode *node = trial->nodes + 1; node < trial->nodes + trial->own_count; node++) {
        if (!node->may_equal)
            continue;
        IrValue *value = trial_evaluate(trial, node);
        node->may_equal = value->kind != IR_OPAQUE &&
                          ir_has_undefined_lane(value) <= ir_has_undefined_lane(result) &&
                          !constants_differ(trial->code, result, value, is_fast_math);
        may_equal_any |= node->may_equal;
    }
    return may_equal_any;
}

static TrialResult run_rounds(Trial *trial, TrialNode *condition, bool holds)
{
    bool is_fast_math = false, varies = false;
    for (size_t i = 0; i < trial->own_count; i++)
        is_fast_math |= (trial->nodes[i].source->flags & IR_NO_SIGNED_ZEROS) != 0;
    IrValue *previous = NULL;
    for (unsigned results = 0; results < MOST_RESULTS && trial->work < MOST_WORK;
         trial->chooser.round++) {
        for (size_t i = 0; i < trial->count; i++)
            trial->nodes[i].value = NULL;
        if (chooser_below(&trial->chooser, 2))
            trial_evaluate(trial, trial->nodes);
        if (condition && !ir_is_integer(trial_evaluate(trial, condition), holds))
            continue;
        IrValue *result = trial_evaluate(trial, trial->nodes);
        if (ir_is_undefined(result))
            continue;
        varies |= previous && constants_differ(trial->code, previous, result, is_fast_math);
        previous = result;
        results++;
        if (!compare_with_others(trial, result, is_fast_math) && varies)
            return TRIAL_STAYS;
    }
    /* A phi becomes a constant if it loses its other edges. */
    for (size_t i = 1; i < trial->own_count; i++)
        varies &= !trial->nodes[i].may_equal || trial->nodes[i].kind != TRIAL_CHOICE;
    return varies ? TRIAL_MAY_BE_OTHER_VALUE : TRIAL_MAY_BE_CONSTANT;
}

/* A float that is written with many digits is at least no zero, one or NaN. */
static bool may_be_any_constant(const IrValue *value)
{
    vec_each (element, &value->operands) {
        if (ir_is_constant(value) && may_be_any_constant(*element))
            return true;
    }
    return value->kind == IR_UNDEF ||
           (value->kind == IR_OPAQUE && (value->type->kind != IR_TYPE_FLOAT || !value->bytes.len));
}

/* Whether LLVM could fold the instruction by a constant that trials cannot stand in for. */
static bool has_unknown_constant(const IrValue *instruction)
{
    bool are_all_constants = true;
    for (size_t i = 0; i < instruction->operands.len; i++) {
        const IrValue *operand = ir_operand(instruction, i);
        are_all_constants &= ir_is_constant(operand);
        if (may_be_any_constant(operand) && !op_picks_lanes(instruction->op))
            return true;
    }
    return are_all_constants && ir_is_call(instruction);
}

/* For the remaining binary operations, LLVM asks only whether a guard has made the operands equal.
 */
static bool heeds_guard(const IrValue *instruction, const IrValue *condition)
{
    IrOp op = instruction->op;
    return op == OP_ICMP || op == OP_FCMP || op == OP_CALL || op_is_division(op) ||
           (op_is_binary(op) && other_operand(condition, OP_ICMP, ir_operand(instruction, 0)) ==
                                    ir_operand(instruction, 1));
}

/* Folding knows all that LLVM does about these. */
static bool compares_globals(const IrValue *instruction)
{
    for (size_t i = 0; i < instruction->operands.len; i++) {
        const IrValue *operand = ir_operand(instruction, i);
        if (operand->kind != IR_ADDRESS || !operand->global)
            return false;
    }
    return instruction->op == OP_ICMP;
}

/* LLVM's rules for these do not ask which bits of an operand may be set. */
static bool looks_at_shape_only(const IrValue *instruction)
{
    IrOp op = instruction->op;
    return ir_lane_type(instruction->type)->bits > 1 &&
           (op == OP_AND || op == OP_OR || op == OP_XOR || op == OP_ADD || op == OP_MUL);
}

TrialResult trial_run(CostModel *model, const IrValue *instruction, Guard guard)
{
    IrCode *code = model->code;
    IrOp op = instruction->op;
    if (!trial_computes(instruction) || op_is_cast(op) || compares_globals(instruction))
        return TRIAL_STAYS;
    if (has_unknown_constant(instruction))
        return TRIAL_MAY_BE_CONSTANT;
    TrialNode nodes[TRIAL_ROOM];
    Trial trial = {code,
                   {code, .avoids_rounding = op_is_float_binary(op)},
                   nodes,
                   .hides_bits = looks_at_shape_only(instruction),
                   .hides_choices = op == OP_ADD || op == OP_SUB || op == OP_XOR};
    trial_add(&trial, (IrValue *)instruction, 0);
    trial.own_count = trial.count;
    for (size_t i = 0; i < trial.count; i++)
        nodes[i].may_equal =
            nodes[i].source->type == instruction->type &&
            (nodes[i].kind != TRIAL_CONSTANT || nodes[i].source->kind == IR_ADDRESS);
    TrialNode *condition = guard.condition && heeds_guard(instruction, guard.condition)
                               ? trial_add(&trial, (IrValue *)guard.condition, 0)
                               : NULL;

    /* The constants of a trial are not kept. */
    Arena *arena = code->arena;
    StrMap constants = code->constants;
    code->arena = &model->trial_scratch;
    code->constants = (StrMap){0};
    code->folds_freely = true;
    TrialResult result = run_rounds(&trial, trial.guard_is_related ? condition : NULL, guard.holds);
    code->folds_freely = false;
    code->arena = arena;
    code->constants = constants;
    arena_reset(&model->trial_scratch);
    return result;
}
