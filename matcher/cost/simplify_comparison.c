#include "matcher/cost/facts.h"
#include "matcher/cost/fold.h"
#include "matcher/cost/simplify.h"

enum { MOST_DEPTH = 3 }; /* As in LLVM. */

/* A constant is on the right. */
typedef struct {
    unsigned predicate;
    IrValue *left, *right;
} Comparison;

static Comparison comparison_new(unsigned predicate, IrValue *left, IrValue *right)
{
    predicate &= IR_IF_ORDERED | IR_SIGNED;
    return ir_is_constant(left) && !ir_is_constant(right)
               ? (Comparison){predicate_swapped(predicate), right, left}
               : (Comparison){predicate, left, right};
}

static Comparison comparison_of(const IrValue *instruction)
{
    return comparison_new(instruction->flags, ir_operand(instruction, 0),
                          ir_operand(instruction, 1));
}

Guard guard_of_edge(const IrValue *end, const IrBlock *target)
{
    if (!end || end->op != OP_BR || end->operands.len == 0)
        return (Guard){0};
    return (Guard){ir_operand(end, 0), end->targets.items[0] == target};
}

Guard guard_of_block(const IrBlock *block)
{
    return guard_of_edge(block->edges == 1 ? block->entered_by : NULL, block);
}

/* The outcomes of `asked` that are possible while `known` holds. */
static unsigned outcomes_given(Comparison asked, Comparison known)
{
    if (asked.left == known.right && asked.right == known.left)
        known = (Comparison){predicate_swapped(known.predicate), known.right, known.left};
    if (asked.left != known.left)
        return IR_IF_ORDERED;
    bool is_same_order = (asked.predicate & IR_SIGNED) == (known.predicate & IR_SIGNED);
    if (asked.right == known.right && (is_same_order || predicate_is_equality(asked.predicate) ||
                                       predicate_is_equality(known.predicate)))
        return known.predicate & IR_IF_ORDERED;
    if (asked.right->kind != IR_INTEGER || known.right->kind != IR_INTEGER)
        return IR_IF_ORDERED;
    return range_compare(range_where(known.predicate, known.right), asked.right,
                         asked.predicate & IR_SIGNED);
}

/* The operand that a true `and`, or a false `or`, shares its value with; as a select too. */
static const IrValue *conjunct(Guard guard, size_t index)
{
    const IrValue *whole = guard.condition;
    if (ir_is_op(whole, guard.holds ? OP_AND : OP_OR))
        return ir_operand(whole, index);
    if (!ir_is_op(whole, OP_SELECT) ||
        !ir_is_integer(ir_operand(whole, guard.holds ? 2 : 1), !guard.holds))
        return NULL;
    return ir_operand(whole, index == 0 ? 0 : guard.holds ? 1 : 2);
}

static IrValue *apply_guard(IrCode *code, Comparison asked, Guard guard, unsigned depth)
{
    if (!guard.condition || depth > MOST_DEPTH)
        return NULL;
    if (ir_is_op(guard.condition, OP_ICMP)) {
        Comparison known = comparison_of(guard.condition);
        known.predicate = guard.holds ? known.predicate : predicate_negated(known.predicate);
        return decide_comparison(code, asked.predicate, outcomes_given(asked, known));
    }
    IrValue *result = apply_guard(code, asked, (Guard){conjunct(guard, 0), guard.holds}, depth + 1);
    return result ? result
                  : apply_guard(code, asked, (Guard){conjunct(guard, 1), guard.holds}, depth + 1);
}

IrValue *simplify_under_guard(IrCode *code, const IrValue *condition, Guard guard)
{
    if (condition->type->bits != 1)
        return NULL;
    if (condition == guard.condition)
        return ir_boolean(code, guard.holds);
    return ir_is_op(condition, OP_ICMP) ? apply_guard(code, comparison_of(condition), guard, 0)
                                        : NULL;
}

static bool is_own_storage(const IrValue *base)
{
    return ir_is_op(base, OP_ALLOCA) || (base->kind == IR_ARGUMENT && base->parameter->copied_type);
}

/* For two objects that cannot overlap, whether the offsets are too close to bridge them. */
static bool stay_apart(BasedPointer left, BasedPointer right)
{
    const IrType *first = object_type(left.base), *second = object_type(right.base);
    if (!first || !second || first->size == 0 || second->size == 0)
        return false;
    uint64_t distance = (uint64_t)left.offset - (uint64_t)right.offset;
    return distance < first->size || -distance < second->size;
}

static unsigned pointer_outcomes(IrCode *code, Comparison comparison)
{
    bool is_equality = predicate_is_equality(comparison.predicate);
    BasedPointer left = pointer_base(code, comparison.left, !is_equality);
    BasedPointer right = pointer_base(code, comparison.right, !is_equality);
    if (left.base == right.base && !(comparison.predicate & IR_SIGNED))
        return OUTCOME_OF(left.offset, right.offset);
    bool are_apart = left.base != right.base && stay_apart(left, right) &&
                     (is_own_storage(left.base) || is_own_storage(right.base));
    return are_apart && is_equality ? IR_IF_UNEQUAL : IR_IF_ORDERED;
}

static unsigned possible_outcomes(IrCode *code, Comparison comparison)
{
    IrValue *left = comparison.left, *right = comparison.right;
    bool is_signed = comparison.predicate & IR_SIGNED;
    if (left == right)
        return IR_IF_EQUAL;
    unsigned outcomes = IR_IF_ORDERED;
    if (right->kind == IR_INTEGER)
        outcomes = range_compare(range_of(left), right, is_signed);
    else if (left->type->kind == IR_TYPE_POINTER)
        outcomes = pointer_outcomes(code, comparison);
    if (ir_is_zero(right) &&
        (!is_signed || (right->kind == IR_INTEGER && is_known_not_negative(left))))
        outcomes &= ~(unsigned)IR_IF_LESS;
    const IrValue *addend = other_operand(left, OP_ADD, right);
    addend = addend ? addend : other_operand(right, OP_ADD, left);
    if ((ir_is_zero(right) && is_known_not_zero(left)) || (addend && is_known_not_zero(addend)))
        outcomes &= ~(unsigned)IR_IF_EQUAL;
    return outcomes;
}

static IrValue *compare(IrCode *code, Comparison comparison, unsigned depth);

/* A condition that is compared with a constant, perhaps after widening, may be the answer itself.
 */
static IrValue *as_condition(IrCode *code, Comparison comparison)
{
    IrValue *left = comparison.left, *right = comparison.right;
    IrValue *condition = ir_is_op(left, OP_ZEXT) ? ir_operand(left, 0) : left;
    if (condition->type->bits != 1 || right->kind != IR_INTEGER)
        return NULL;
    const IrType *type = condition->type;
    IrValue *if_false =
        fold_comparison(code, type, comparison.predicate, ir_zero(code, right->type), right);
    IrValue *if_true =
        fold_comparison(code, type, comparison.predicate, ir_integer(code, right->type, 1), right);
    if (ir_is_zero(if_false) && !ir_is_zero(if_true))
        return condition;
    bool is_negation = ir_is_zero(if_true) && !ir_is_zero(if_false);
    return is_negation ? other_operand(condition, OP_XOR, if_false) : NULL;
}

/* The answer, if it is the same for each value that a select or a phi on the left may take. */
static IrValue *try_each_choice(IrCode *code, Comparison comparison, unsigned depth)
{
    IrValue *choice = comparison.left, *answers[2] = {0};
    bool is_select = ir_is_op(choice, OP_SELECT);
    if (depth == MOST_DEPTH ||
        !(is_select || (ir_is_op(choice, OP_PHI) && comparison.right->kind != IR_INSTRUCTION)))
        return NULL;
    for (size_t i = is_select; i < choice->operands.len; i++) {
        IrValue *value = ir_operand(choice, i);
        if (value == choice)
            continue;
        IrValue *answer =
            compare(code, comparison_new(comparison.predicate, value, comparison.right), depth + 1);
        if (!answer || (!is_select && answers[0] && answer != answers[0]))
            return NULL;
        answers[answers[0] != NULL] = answer;
    }
    if (!answers[1] || answers[0] == answers[1])
        return answers[0];
    return ir_is_integer(answers[0], 1) && ir_is_integer(answers[1], 0) ? ir_operand(choice, 0)
                                                                        : NULL;
}

static IrValue *compare(IrCode *code, Comparison comparison, unsigned depth)
{
    IrValue *left = comparison.left, *right = comparison.right;
    if (ir_is_constant(left) || ir_is_undefined(right))
        return fold_comparison(code, ir_integer_type(&code->types, 1), comparison.predicate, left,
                               right);
    if (left->type != right->type)
        return NULL;
    IrValue *answer =
        decide_comparison(code, comparison.predicate, possible_outcomes(code, comparison));
    answer = answer ? answer : as_condition(code, comparison);
    return answer ? answer : try_each_choice(code, comparison, depth);
}

IrValue *simplify_comparison(IrCode *code, unsigned predicate, IrValue *left, IrValue *right,
                             Guard guard)
{
    Comparison comparison = comparison_new(predicate, left, right);
    IrValue *answer = compare(code, comparison, 0);
    return answer ? answer : apply_guard(code, comparison, guard, 0);
}
