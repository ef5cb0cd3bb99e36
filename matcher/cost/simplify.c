#include "matcher/cost/simplify.h"

#include "matcher/cost/facts.h"
#include "matcher/cost/fold.h"
#include "matcher/cost/intrinsics.h"

/* The value must exist on that edge too, and be no less defined than what it replaces. */
static bool can_stand_for(const IrValue *value, const IrValue *undefined)
{
    if (value->kind == IR_ARGUMENT)
        return undefined->kind == IR_POISON || value->parameter->is_defined;
    return ir_is_constant(value) || ir_is_op(value, OP_ALLOCA);
}

static IrValue *simplify_phi(IrCode *code, IrValue *phi)
{
    IrValue *common = NULL, *undefined = NULL;
    for (size_t i = 0; i < phi->operands.len; i++) {
        IrValue *value = ir_operand(phi, i);
        if (ir_is_undefined(value))
            undefined = value;
        else if (value != phi && common && value != common)
            return NULL;
        else if (value != phi)
            common = value;
    }
    if (!common)
        return undefined ? undefined : ir_poison(code, phi->type);
    return !undefined || can_stand_for(common, undefined) ? common : NULL;
}

/* A select between the two sides of its own test for equality always gives one of them. Equal
 * pointers may still not stand for each other. */
static IrValue *simplify_select_of_equals(const IrValue *test, IrValue *if_true, IrValue *if_false)
{
    if (other_operand(test, OP_ICMP, if_true) != if_false || !predicate_is_equality(test->flags) ||
        ir_lane_type(if_true->type)->kind == IR_TYPE_POINTER)
        return NULL;
    return test->flags & IR_IF_EQUAL ? if_false : if_true;
}

static IrValue *simplify_select(IrCode *code, IrValue *const *operands, Guard guard)
{
    IrValue *condition = operands[0], *if_true = operands[1], *if_false = operands[2];
    if (condition->kind == IR_POISON)
        return ir_poison(code, if_true->type);
    if (condition->kind == IR_UNDEF)
        return ir_is_constant(if_false) ? if_false : if_true;
    if (ir_is_integer(condition, 0))
        return if_false;
    if (ir_is_integer(condition, 1) || if_true == if_false || if_false->kind == IR_POISON)
        return if_true;
    if (if_true->kind == IR_POISON)
        return if_false;
    if (if_true->type == condition->type && (if_true == condition || ir_is_integer(if_true, 1)) &&
        (if_false == condition || ir_is_integer(if_false, 0)))
        return condition;
    const IrValue *settled = simplify_under_guard(code, condition, guard);
    if (settled)
        return settled->integer ? if_true : if_false;
    return simplify_select_of_equals(condition, if_true, if_false);
}

static IrValue *simplify_cast(const IrValue *cast, IrValue *operand)
{
    if (cast->op == OP_BITCAST && operand->type == cast->type)
        return operand;
    if (operand->kind != IR_INSTRUCTION || !op_is_cast(operand->op))
        return NULL;
    IrValue *source = ir_operand(operand, 0);
    IrOp first = operand->op, second = cast->op;
    bool keeps_bits = operand->type->bits >= source->type->bits;
    bool undoes = (second == OP_TRUNC && (first == OP_ZEXT || first == OP_SEXT)) ||
                  (second == OP_FPTRUNC && first == OP_FPEXT) ||
                  (second == OP_BITCAST && first == OP_BITCAST) ||
                  (second == OP_PTRTOINT && first == OP_INTTOPTR && keeps_bits) ||
                  (second == OP_INTTOPTR && first == OP_PTRTOINT && keeps_bits);
    return undoes && source->type == cast->type ? source : NULL;
}

static IrValue *simplify_element_address(const IrValue *address, IrValue *const *operands)
{
    IrValue *base = operands[0];
    if (base->type != address->type)
        return NULL;
    for (size_t i = 1; i < address->operands.len && !ir_is_undefined(base); i++) {
        if (!ir_is_zero(operands[i]))
            return NULL;
    }
    return base;
}

/* How many indices an insertvalue and an extractvalue share before they part. */
static size_t shared_indices(const IrValue *insertion, const IrValue *extraction)
{
    size_t count = 0;
    while (count + 2 < insertion->operands.len && count + 1 < extraction->operands.len &&
           insertion->operands.items[count + 2] == extraction->operands.items[count + 1])
        count++;
    return count;
}

IrValue *simplify_extraction(const IrValue *extraction, const IrValue *aggregate)
{
    enum { MOST_STEPS = 1024 };
    for (int step = 0; step < MOST_STEPS && ir_is_op(aggregate, OP_INSERTVALUE); step++) {
        size_t shared = shared_indices(aggregate, extraction);
        bool ends_insertion = shared + 2 == aggregate->operands.len;
        bool ends_extraction = shared + 1 == extraction->operands.len;
        if (ends_insertion || ends_extraction)
            return ends_insertion && ends_extraction ? ir_operand(aggregate, 1) : NULL;
        aggregate = ir_operand(aggregate, 0);
    }
    return NULL;
}

/* Putting a member back where it came from changes nothing. */
static IrValue *simplify_insertion(const IrValue *insertion, IrValue *aggregate,
                                   const IrValue *member)
{
    if (member->kind == IR_POISON)
        return aggregate;
    if (!ir_is_op(member, OP_EXTRACTVALUE) || member->operands.len + 1 != insertion->operands.len ||
        shared_indices(insertion, member) + 1 != member->operands.len)
        return NULL;
    IrValue *source = ir_operand(member, 0);
    bool fits =
        aggregate == source || (aggregate->kind == IR_POISON && aggregate->type == source->type);
    return fits ? source : NULL;
}

static IrValue *simplify_extreme(const IrValue *call, IrValue *first, IrValue *second)
{
    if (first == second)
        return first;
    IrValue *bound = first->kind == IR_INTEGER ? first : second;
    IrValue *value = bound == first ? second : first;
    if (bound->kind != IR_INTEGER || bound->type != value->type)
        return NULL;
    unsigned outcomes = range_compare(range_of(value), bound, intrinsic_is(call, "smin smax"));
    bool is_minimum = intrinsic_is(call, "smin umin");
    if (!(outcomes & IR_IF_GREATER))
        return is_minimum ? value : bound;
    return outcomes & IR_IF_LESS ? NULL : is_minimum ? bound : value;
}

IrValue *simplify_instruction(IrCode *code, IrValue *instruction, Guard guard)
{
    IrValue *const *operands = ir_operands(instruction);
    IrValue *folded = fold_instruction(code, instruction, operands);
    IrOp op = instruction->op;
    if (folded)
        return folded;
    if (op_is_binary(op))
        return simplify_binary(code, op, instruction->flags, operands[0], operands[1]);
    if (op_is_cast(op))
        return simplify_cast(instruction, operands[0]);
    switch (op) {
    case OP_ICMP:
        return instruction->type->kind == IR_TYPE_INTEGER
                   ? simplify_comparison(code, instruction->flags, operands[0], operands[1], guard)
                   : NULL;
    case OP_PHI:
        return simplify_phi(code, instruction);
    case OP_SELECT:
        return simplify_select(code, operands, guard);
    case OP_GETELEMENTPTR:
        return simplify_element_address(instruction, operands);
    case OP_EXTRACTVALUE:
        return simplify_extraction(instruction, operands[0]);
    case OP_INSERTVALUE:
        return simplify_insertion(instruction, operands[0], operands[1]);
    case OP_LOAD:
        return instruction->flags & IR_VOLATILE ? NULL
                                                : fold_load(code, instruction->type, operands[0]);
    case OP_CALL:
        return instruction->operands.len == 3 && intrinsic_is(instruction, "smin smax umin umax")
                   ? simplify_extreme(instruction, operands[0], operands[1])
                   : NULL;
    case OP_FNEG:
        return ir_is_op(operands[0], OP_FNEG) ? ir_operand(operands[0], 0) : NULL;
    default:
        return NULL;
    }
}
