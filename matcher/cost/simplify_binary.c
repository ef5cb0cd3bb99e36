#include "matcher/cost/facts.h"
#include "matcher/cost/fold.h"
#include "matcher/cost/simplify.h"

#include <math.h>

enum { MOST_DEPTH = 3 }; /* As in LLVM. */

typedef struct {
    IrCode *code;
    IrOp op;
    unsigned flags, depth;
    IrValue *left, *right; /* If they may be exchanged, a constant is on the right. */
} Operation;

static IrValue *simplify(Operation operation);

/* The same question about other operands, one level deeper. */
static IrValue *simplify_with(Operation outer, IrOp op, IrValue *left, IrValue *right)
{
    return outer.depth < MOST_DEPTH && left && right
               ? simplify((Operation){outer.code, op, 0, outer.depth + 1, left, right})
               : NULL;
}

static IrValue *zero(Operation operation)
{
    return ir_zero(operation.code, operation.left->type);
}

/* The first operand of `value`, if it is an `op` with these flags whose second is `second`. */
static IrValue *first_beside(const IrValue *value, IrOp op, unsigned flags, const IrValue *second)
{
    bool fits = ir_is_op(value, op) && (value->flags & flags) == flags;
    return fits && ir_operand(value, 1) == second ? ir_operand(value, 0) : NULL;
}

static bool is_complement(const IrValue *value, const IrValue *of)
{
    const IrValue *mask = other_operand(value, OP_XOR, of);
    return mask && ir_is_integer(mask, -1);
}

static IrValue *simplify_sum(Operation sum)
{
    if (ir_is_integer(sum.right, 0))
        return sum.left;
    if (sum.flags & IR_NO_UNSIGNED_WRAP && ir_is_integer(sum.right, -1))
        return sum.right;
    IrValue *minuend = first_beside(sum.left, OP_SUB, 0, sum.right);
    return minuend ? minuend : first_beside(sum.right, OP_SUB, 0, sum.left);
}

static IrValue *distance_of_pointers(Operation difference)
{
    if (!ir_is_op(difference.left, OP_PTRTOINT) || !ir_is_op(difference.right, OP_PTRTOINT))
        return NULL;
    BasedPointer to = pointer_base(difference.code, ir_operand(difference.left, 0), true);
    BasedPointer from = pointer_base(difference.code, ir_operand(difference.right, 0), true);
    return to.base == from.base ? ir_integer(difference.code, difference.left->type,
                                             (IrUnsigned)((IrSigned)to.offset - from.offset))
                                : NULL;
}

static IrValue *simplify_difference(Operation difference)
{
    IrValue *left = difference.left, *right = difference.right;
    if (ir_is_integer(right, 0))
        return left;
    if (left == right)
        return zero(difference);
    if (ir_is_op(right, OP_SUB) && ir_operand(right, 0) == left)
        return ir_operand(right, 1);
    IrValue *excess = other_operand(right, OP_ADD, left);
    if (excess && ir_is_constant(excess))
        return fold_binary(difference.code, OP_SUB, zero(difference), excess);
    IrValue *addend = other_operand(left, OP_ADD, right);
    return addend ? addend : distance_of_pointers(difference);
}

static IrValue *simplify_product(Operation product)
{
    if (ir_is_integer(product.right, 0))
        return product.right;
    if (ir_is_integer(product.right, 1))
        return product.left;
    IrValue *dividend = first_beside(product.left, OP_SDIV, IR_EXACT, product.right);
    return dividend ? dividend : first_beside(product.left, OP_UDIV, IR_EXACT, product.right);
}

static IrValue *simplify_division(Operation division)
{
    IrValue *left = division.left, *right = division.right;
    bool is_remainder = division.op == OP_UREM || division.op == OP_SREM;
    bool is_signed = division.op == OP_SDIV || division.op == OP_SREM;
    if (ir_is_integer(right, 0))
        return ir_poison(division.code, left->type);
    if (ir_is_integer(left, 0))
        return left;
    if (left == right)
        return is_remainder ? zero(division) : ir_integer(division.code, left->type, 1);
    IrValue *quotient = ir_is_integer(right, 1) ? left : other_operand(left, OP_MUL, right);
    unsigned no_wrap = is_signed ? IR_NO_SIGNED_WRAP : IR_NO_UNSIGNED_WRAP;
    if (quotient && (quotient == left || left->flags & no_wrap))
        return is_remainder ? zero(division) : quotient;
    if (right->kind == IR_INTEGER && (!is_signed || ir_signed(right) > 0) &&
        range_compare(range_of(left), right, false) == IR_IF_LESS)
        return is_remainder ? left : zero(division);
    return NULL;
}

/* Two fields of a small struct in one integer: `(high << distance) | low`, with no overlap. */
typedef struct {
    IrValue *shifted, *distance, *low;
} PackedPair;

static PackedPair unpack(const IrValue *value)
{
    for (size_t i = 0; i < 2 && ir_is_op(value, OP_OR); i++) {
        IrValue *shifted = ir_operand(value, i), *low = ir_operand(value, 1 - i);
        if (!ir_is_op(shifted, OP_SHL) || !(shifted->flags & IR_NO_UNSIGNED_WRAP))
            continue;
        IrValue *distance = ir_operand(shifted, 1);
        if (distance->kind == IR_INTEGER && distance->integer < low->type->bits &&
            possible_bits(low) >> distance->integer == 0)
            return (PackedPair){shifted, distance, low};
    }
    return (PackedPair){0};
}

static IrValue *mask_one_field(const IrValue *value, const IrValue *mask)
{
    PackedPair pair = mask->kind == IR_INTEGER ? unpack(value) : (PackedPair){0};
    if (!pair.low)
        return NULL;
    IrUnsigned low = possible_bits(pair.low);
    IrUnsigned high = possible_bits(ir_operand(pair.shifted, 0)) << pair.distance->integer &
                      ir_all_ones(mask->type->bits);
    IrUnsigned kept = mask->integer & (low | high);
    return kept == low ? pair.low : kept == high ? pair.shifted : NULL;
}

static IrValue *simplify_shift(Operation shift)
{
    IrValue *left = shift.left, *right = shift.right;
    if (ir_is_integer(left, 0) || ir_is_integer(right, 0) ||
        (shift.op == OP_ASHR && ir_is_integer(left, -1)))
        return left;
    if (right->kind == IR_INTEGER && right->integer >= left->type->bits)
        return ir_poison(shift.code, left->type);
    PackedPair pair = unpack(left);
    if (shift.op == OP_LSHR && pair.distance == right)
        return ir_operand(pair.shifted, 0);
    if (shift.op != OP_SHL)
        return first_beside(left, OP_SHL,
                            shift.op == OP_LSHR ? IR_NO_UNSIGNED_WRAP : IR_NO_SIGNED_WRAP, right);
    IrValue *shifted = first_beside(left, OP_LSHR, IR_EXACT, right);
    return shifted ? shifted : first_beside(left, OP_ASHR, IR_EXACT, right);
}

/* Whether the mask clears no bit but those that a shift has cleared already. */
static bool keeps_shifted_bits(const IrValue *shift, const IrValue *mask)
{
    if (mask->kind != IR_INTEGER || !(ir_is_op(shift, OP_SHL) || ir_is_op(shift, OP_LSHR)))
        return false;
    const IrValue *distance = ir_operand(shift, 1);
    if (distance->kind != IR_INTEGER || distance->integer >= mask->type->bits)
        return false;
    IrUnsigned ones = ir_all_ones(mask->type->bits);
    IrUnsigned kept = shift->op == OP_SHL ? ones << distance->integer : ones >> distance->integer;
    return (kept & ones & ~mask->integer) == 0;
}

/* Where one condition settles the other, the result is one of them or a constant. */
static IrValue *simplify_conditions(Operation logic, IrValue *first, IrValue *second)
{
    bool is_and = logic.op == OP_AND;
    IrValue *settled = simplify_under_guard(logic.code, second, (Guard){first, is_and});
    return settled && (settled->integer != 0) == is_and ? first : settled;
}

static IrValue *simplify_and_or(Operation logic)
{
    IrValue *left = logic.left, *right = logic.right;
    bool is_and = logic.op == OP_AND;
    IrOp opposite = is_and ? OP_OR : OP_AND;
    if (left == right || ir_is_integer(right, is_and ? -1 : 0) ||
        other_operand(right, opposite, left) || (is_and && keeps_shifted_bits(left, right)))
        return left;
    if (ir_is_integer(right, is_and ? 0 : -1) || other_operand(left, opposite, right))
        return right;
    if (is_complement(left, right) || is_complement(right, left))
        return is_and ? zero(logic) : ir_integer(logic.code, left->type, ~(IrUnsigned)0);
    IrValue *result = is_and ? mask_one_field(left, right) : NULL;
    result = result ? result : simplify_conditions(logic, left, right);
    return result ? result : simplify_conditions(logic, right, left);
}

static IrValue *simplify_xor(Operation logic)
{
    if (ir_is_integer(logic.right, 0))
        return logic.left;
    return logic.left == logic.right ? zero(logic) : NULL;
}

/* What a NaN or an infinity among the operands makes of the result, or NULL. */
static IrValue *spread_special(Operation operation, IrValue *operand)
{
    const IrValue *number = ir_common_lane(operation.code, operand);
    if (number->kind != IR_REAL || isfinite(number->real))
        return NULL;
    if (operation.flags & (isnan(number->real) ? IR_NO_NANS : IR_NO_INFINITIES))
        return ir_poison(operation.code, operand->type);
    return isnan(number->real) ? operand : NULL;
}

static IrValue *simplify_reals(Operation operation)
{
    const IrValue *right = ir_common_lane(operation.code, operation.right);
    IrValue *special = spread_special(operation, operation.left);
    special = special ? special : spread_special(operation, operation.right);
    if (special || right->kind != IR_REAL)
        return special;
    IrOp op = operation.op;
    bool ignores_sign = operation.flags & IR_NO_SIGNED_ZEROS;
    if (op == OP_FMUL && right->real == 0 && ignores_sign && operation.flags & IR_NO_NANS)
        return zero(operation);
    bool is_identity =
        op == OP_FADD || op == OP_FSUB
            ? right->real == 0 && (ignores_sign || (signbit(right->real) != 0) == (op == OP_FADD))
            : op != OP_FREM && right->real == 1;
    return is_identity ? operation.left : NULL;
}

static bool is_associative(IrOp op)
{
    return op == OP_ADD || op == OP_MUL || op == OP_AND || op == OP_OR || op == OP_XOR;
}

/* Tries to combine `other` with one operand of `inner` first, and then with the second. */
static IrValue *reassociate(Operation operation, IrValue *inner, IrValue *other)
{
    for (size_t i = 0; i < 2 && ir_is_op(inner, operation.op); i++) {
        IrValue *near = ir_operand(inner, i), *far = ir_operand(inner, 1 - i);
        IrValue *pair = simplify_with(operation, operation.op, near, other);
        IrValue *result = pair == near ? inner : simplify_with(operation, operation.op, far, pair);
        if (result)
            return result;
    }
    return NULL;
}

/* The result, if it is the same for each value that a select or a phi on the left may take. */
static IrValue *try_each_choice(Operation operation)
{
    IrValue *choice = operation.left, *common = NULL;
    bool is_select = ir_is_op(choice, OP_SELECT), changes_none = is_select;
    bool has_one_result =
        is_select || (ir_is_op(choice, OP_PHI) && ir_is_constant(operation.right));
    for (size_t i = is_select; (has_one_result || changes_none) && i < choice->operands.len; i++) {
        IrValue *value = ir_operand(choice, i);
        if (value == choice)
            continue;
        IrValue *result = simplify_with(operation, operation.op, value, operation.right);
        changes_none &= result == value;
        has_one_result &= result && (!common || result == common);
        common = result;
    }
    return has_one_result ? common : changes_none ? choice : NULL;
}

static IrValue *apply_identities(Operation operation)
{
    switch (operation.op) {
    case OP_ADD:
        return simplify_sum(operation);
    case OP_SUB:
        return simplify_difference(operation);
    case OP_MUL:
        return simplify_product(operation);
    case OP_AND:
    case OP_OR:
        return simplify_and_or(operation);
    case OP_XOR:
        return simplify_xor(operation);
    default:
        return op_is_shift(operation.op) ? simplify_shift(operation) : simplify_division(operation);
    }
}

static IrValue *simplify(Operation operation)
{
    IrOp op = operation.op;
    IrValue *left = operation.left, *right = operation.right, *result = NULL;
    bool are_constants = ir_is_constant(left) && ir_is_constant(right);
    if (!are_constants && operation.flags & (IR_NO_NANS | IR_NO_INFINITIES) &&
        (ir_is_undefined(left) || ir_is_undefined(right)))
        return ir_poison(operation.code, left->type);
    if (!are_constants && op_is_shift(op) && operation.flags && left->kind == IR_UNDEF)
        return left;
    if (are_constants || ir_is_undefined(left) || ir_is_undefined(right))
        result = fold_binary(operation.code, op, left, right);
    if (result || left->type != right->type)
        return result;
    if (ir_is_constant(left) && right->kind != IR_INTEGER &&
        (is_associative(op) || op == OP_FADD || op == OP_FMUL)) {
        operation.left = right;
        operation.right = left;
    }
    if (op_is_float_binary(op))
        return simplify_reals(operation);
    result = apply_identities(operation);
    if (!result && is_associative(op))
        result = reassociate(operation, left, right);
    if (!result && is_associative(op))
        result = reassociate(operation, right, left);
    return result || op == OP_ADD || op == OP_SUB || op == OP_XOR ? result
                                                                  : try_each_choice(operation);
}

IrValue *simplify_binary(IrCode *code, IrOp op, unsigned flags, IrValue *left, IrValue *right)
{
    return simplify((Operation){code, op, flags, 0, left, right});
}
