/* Gives the nodes of a trial their values for one round. */
#include "matcher/cost/fold.h"
#include "matcher/cost/intrinsics.h"
#include "matcher/cost/trial_graph.h"

#include <math.h>

/* The operation that finds the first operand from the result and the second. */
static IrOp inverse_of(IrOp op)
{
    static const IrOp pairs[][2] = {
        {OP_ADD, OP_SUB},          {OP_MUL, OP_SDIV},      {OP_MUL, OP_UDIV},
        {OP_SHL, OP_LSHR},         {OP_SHL, OP_ASHR},      {OP_FADD, OP_FSUB},
        {OP_FMUL, OP_FDIV},        {OP_TRUNC, OP_ZEXT},    {OP_TRUNC, OP_SEXT},
        {OP_FPTRUNC, OP_FPEXT},    {OP_FPTOSI, OP_SITOFP}, {OP_FPTOUI, OP_UITOFP},
        {OP_PTRTOINT, OP_INTTOPTR}};
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        if (pairs[i][0] == op || pairs[i][1] == op)
            return pairs[i][pairs[i][0] == op];
    }
    return op;
}

static void steer(Trial *trial, TrialNode *node, IrValue *wanted);

/* One of two operands that has no value yet, if there is such a one. */
static size_t free_side(Trial *trial, const TrialNode *node)
{
    size_t side = chooser_below(&trial->chooser, 2);
    const TrialNode *chosen = node->operands[side];
    return chosen->value || chosen->kind == TRIAL_CONSTANT ? 1 - side : side;
}

static void steer_binary(Trial *trial, TrialNode *node, IrValue *wanted)
{
    IrOp op = node->source->op;
    size_t side = free_side(trial, node);
    IrValue *other = trial_evaluate(trial, node->operands[1 - side]);
    if (op == OP_SUB && side == 1)
        wanted = fold_binary(trial->code, op, other, wanted);
    else if (op == OP_XOR || inverse_of(op) != op)
        wanted = fold_binary(trial->code, inverse_of(op), wanted, other);
    steer(trial, node->operands[side], wanted);
}

static void steer_operation(Trial *trial, TrialNode *node, IrValue *wanted)
{
    IrOp op = node->source->op;
    TrialNode *first = node->operands[0];
    if (op_is_binary(op)) {
        steer_binary(trial, node, wanted);
    } else if (op_is_cast(op)) {
        steer(trial, first,
              fold_operation(trial->code, inverse_of(op), first->source->type, wanted, NULL));
    } else if (op == OP_GETELEMENTPTR && wanted->kind == IR_ADDRESS) {
        IrValue *operands[TRIAL_MOST_OPERANDS] = {wanted};
        for (size_t i = 1; i < node->count; i++)
            operands[i] = trial_evaluate(trial, node->operands[i]);
        uint64_t offset = ir_offset(node->source->operand_type, operands, node->count).constant;
        steer(trial, first,
              ir_address(trial->code, wanted->type, NULL,
                         (int64_t)((uint64_t)wanted->offset - offset)));
    } else if (op == OP_EXTRACTELEMENT) {
        steer(trial, first, ir_splat(trial->code, first->source->type, wanted));
    } else {
        for (size_t i = op == OP_SELECT; i < node->count; i++)
            steer(trial, node->operands[i], wanted);
    }
}

/* Takes an operand whose edge is possible. `wanted` may be NULL. */
static IrValue *choose(Trial *trial, TrialNode *node, IrValue *wanted)
{
    size_t first = chooser_below(&trial->chooser, MAX_OF(node->count, 1));
    for (size_t turn = 0; turn < node->count; turn++) {
        size_t i = (first + turn) % node->count;
        steer(trial, node->operands[i], wanted);
        if (!node->tests[i] || ir_is_integer(trial_evaluate(trial, node->tests[i]), node->holds[i]))
            return trial_evaluate(trial, node->operands[i]);
    }
    return ir_poison(trial->code, node->source->type);
}

/* Whether a counter that adds or subtracts its step may get there without breaking its flags. */
static bool counter_reaches(Trial *trial, TrialNode *node, IrValue *wanted)
{
    IrOp op = node->step->op;
    IrValue *start = trial_evaluate(trial, node->operands[0]),
            *step = trial_evaluate(trial, node->operands[1]);
    if (start->kind != IR_INTEGER || step->kind != IR_INTEGER || wanted->kind != IR_INTEGER)
        return false;
    IrValue *distance = op == OP_ADD ? fold_binary(trial->code, OP_SUB, wanted, start)
                                     : fold_binary(trial->code, OP_SUB, start, wanted);
    return distance->kind == IR_INTEGER && step->integer != 0 &&
           (distance->integer & ((step->integer & -step->integer) - 1)) == 0 &&
           !(node->step->flags & IR_NO_SIGNED_WRAP &&
             (ir_signed(distance) < 0) != (ir_signed(step) < 0)) &&
           !constant_breaks_flags(trial->code, node->step, (IrValue *[]){start, distance}, wanted);
}

static bool adds_or_subtracts(const TrialNode *counter)
{
    return counter->step->op == OP_ADD || counter->step->op == OP_SUB;
}

/* Of the results of arithmetic on floats, LLVM rules out no positive number and no zero. */
static bool may_round_to(const TrialNode *node, const IrValue *wanted)
{
    return node->kind == TRIAL_OPERATION && wanted->kind == IR_REAL && isfinite(wanted->real) &&
           !signbit(wanted->real) &&
           (op_is_float_binary(node->source->op) || intrinsic_is(node->source, "fma fmuladd"));
}

/* Random values seldom meet a comparison's bound, so the unknown ones are chosen to bring the node
 * close to `wanted`. It is no fault if that fails. */
static void steer(Trial *trial, TrialNode *node, IrValue *wanted)
{
    if (node->value || !wanted || wanted->type != node->source->type || wanted->kind == IR_OPAQUE ||
        ir_is_undefined(wanted))
        return;
    if ((node->kind == TRIAL_UNKNOWN || may_round_to(node, wanted)) &&
        constant_is_allowed(trial->code, node->source, wanted)) {
        node->value = wanted;
    } else if (node->kind == TRIAL_OPERATION) {
        steer_operation(trial, node, wanted);
        trial_evaluate(trial, node);
    } else if (node->kind == TRIAL_CHOICE) {
        node->value = choose(trial, node, wanted);
    } else if (node->kind == TRIAL_COUNTER) {
        if (chooser_below(&trial->chooser, 2))
            steer(trial, node->operands[0], wanted);
        if (adds_or_subtracts(node) && counter_reaches(trial, node, wanted))
            node->value = wanted;
    }
}

static bool has_constant_or_repeated_argument(const IrValue *call)
{
    for (size_t i = 0; i < ir_argument_count(call); i++) {
        if (ir_is_constant(ir_operand(call, i)) ||
            (i > 0 && ir_operand(call, i) == ir_operand(call, 0)))
            return true;
    }
    return false;
}

/* What is not computed may be anything, but that shows nothing of a call that invites a rule. */
static IrValue *compute(Trial *trial, const IrValue *instruction, IrValue *const *operands)
{
    IrCode *code = trial->code;
    IrValue *result = fold_instruction(code, instruction, operands);
    for (size_t i = 0; !result && i < instruction->operands.len; i++)
        result = ir_has_undefined_lane(operands[i]) ? ir_poison(code, instruction->type) : NULL;
    if (!result && instruction == trial->nodes->source && ir_is_call(instruction) &&
        has_constant_or_repeated_argument(instruction))
        return ir_poison(code, instruction->type);
    if (!result || result->kind == IR_OPAQUE)
        return chooser_pick(&trial->chooser, instruction);
    return constant_breaks_flags(code, instruction, operands, result)
               ? ir_poison(code, result->type)
               : result;
}

static IrValue *evaluate_operation(Trial *trial, TrialNode *node)
{
    const IrValue *source = node->source;
    bool is_comparison = source->op == OP_ICMP || source->op == OP_FCMP;
    if (is_comparison && chooser_below(&trial->chooser, 3)) {
        size_t side = free_side(trial, node);
        IrValue *bound = trial_evaluate(trial, node->operands[1 - side]);
        steer(trial, node->operands[side], chooser_near(&trial->chooser, bound));
    } else if (source->flags & IR_EXACT && op_is_binary(source->op)) {
        steer_binary(trial, node, chooser_pick(&trial->chooser, source));
    }
    IrValue *operands[TRIAL_MOST_OPERANDS] = {0};
    size_t first = chooser_below(&trial->chooser, node->count); /* That one steers the others. */
    for (size_t turn = 0; turn < node->count; turn++) {
        size_t i = (first + turn) % node->count;
        bool is_callee = ir_is_call(source) && i + 1 == node->count;
        operands[i] =
            is_callee ? node->operands[i]->source : trial_evaluate(trial, node->operands[i]);
    }
    return compute(trial, source, operands);
}

static IrValue *evaluate_counter(Trial *trial, TrialNode *node)
{
    IrValue *value = chooser_pick(&trial->chooser, node->source);
    if (adds_or_subtracts(node) && counter_reaches(trial, node, value))
        return value;
    IrValue *operands[] = {trial_evaluate(trial, node->operands[0]),
                           trial_evaluate(trial, node->operands[1])};
    uint64_t turns = chooser_below(&trial->chooser, trial->chooser.round % 2 ? 2 : 80);
    while (turns-- > 0 && !ir_is_undefined(value = compute(trial, node->step, operands)))
        operands[0] = value;
    return operands[0];
}

/* A global lies at a multiple of any alignment, and elsewhere in each round. */
static IrValue *place_global(Trial *trial, const IrValue *address)
{
    const IrGlobal *global = address->global;
    uint64_t index = global->constant ? global->constant->index : 0;
    Chooser place = {.state = index << 32 | trial->chooser.round};
    uint64_t base = (chooser_below(&place, UINT64_MAX) >> 16 | 1) << 16;
    if (global->may_be_null && chooser_below(&place, 2))
        base = 0;
    return ir_address(trial->code, address->type, NULL,
                      (int64_t)(base + (uint64_t)address->offset));
}

IrValue *trial_evaluate(Trial *trial, TrialNode *node)
{
    IrValue *source = node->source;
    if (node->value)
        return node->value;
    trial->work += source->type->kind == IR_TYPE_VECTOR ? source->type->count : 1;
    if (node->kind == TRIAL_CONSTANT)
        node->value =
            source->kind == IR_ADDRESS && source->global ? place_global(trial, source) : source;
    else if (node->kind == TRIAL_OPERATION)
        node->value = evaluate_operation(trial, node);
    else if (node->kind == TRIAL_COUNTER)
        node->value = evaluate_counter(trial, node);
    else if (node->kind == TRIAL_CHOICE)
        node->value = choose(trial, node, NULL);
    else
        node->value = chooser_pick(&trial->chooser, source);
    return node->value;
}
