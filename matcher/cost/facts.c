#include "matcher/cost/facts.h"

#include "matcher/cost/fold.h"
#include "matcher/cost/intrinsics.h"

/* As in LLVM. The second only ends the cycles that code may have where nothing reaches it. */
enum { MOST_DEPTH = 6, MOST_POINTER_STEPS = 10000 };

static Range unsigned_range(uint32_t bits, IrUnsigned least, IrUnsigned most)
{
    IrSigned largest = (IrSigned)(ir_all_ones(bits) >> 1);
    IrSigned low = ir_sign_extend(least, bits), high = ir_sign_extend(most, bits);
    return low <= high ? (Range){least, most, low, high}
                       : (Range){least, most, -largest - 1, largest};
}

static Range signed_range(uint32_t bits, IrSigned least, IrSigned most)
{
    IrUnsigned ones = ir_all_ones(bits), low = (IrUnsigned)least & ones,
               high = (IrUnsigned)most & ones;
    return low <= high ? (Range){low, high, least, most} : (Range){0, ones, least, most};
}

static Range whole_range(uint32_t bits)
{
    return unsigned_range(bits, 0, ir_all_ones(bits));
}

static Range range_with_constant(const IrValue *value, const IrValue *constant)
{
    uint32_t bits = value->type->bits;
    Range all = whole_range(bits);
    IrUnsigned number = constant->integer;
    IrSigned signed_number = ir_signed(constant);
    if (op_is_shift(value->op) ? number >= bits : op_is_division(value->op) && number == 0)
        return all;
    switch (value->op) {
    case OP_AND:
        return unsigned_range(bits, 0, number);
    case OP_OR:
        return unsigned_range(bits, number, all.most);
    case OP_LSHR:
        return unsigned_range(bits, 0, all.most >> number);
    case OP_ASHR:
        return signed_range(bits, all.least_signed >> number, all.most_signed >> number);
    case OP_UDIV:
        return unsigned_range(bits, 0, all.most / number);
    case OP_UREM:
        return unsigned_range(bits, 0, number - 1);
    case OP_SREM:
        return signed_number > 0 ? signed_range(bits, 1 - signed_number, signed_number - 1) : all;
    case OP_ADD:
        return value->flags & IR_NO_UNSIGNED_WRAP ? unsigned_range(bits, number, all.most) : all;
    default:
        return all;
    }
}

Range range_of(const IrValue *integer)
{
    uint32_t bits = integer->type->bits;
    if (integer->kind == IR_INTEGER)
        return unsigned_range(bits, integer->integer, integer->integer);
    if (integer->kind != IR_INSTRUCTION)
        return whole_range(bits);
    if (integer->op == OP_ZEXT || integer->op == OP_SEXT) {
        Range narrow = whole_range(MIN_OF(ir_operand(integer, 0)->type->bits, bits));
        return integer->op == OP_ZEXT ? unsigned_range(bits, 0, narrow.most)
                                      : signed_range(bits, narrow.least_signed, narrow.most_signed);
    }
    if (intrinsic_is(integer, "ctpop ctlz cttz"))
        return unsigned_range(bits, 0, bits);
    if (!op_is_binary(integer->op))
        return whole_range(bits);
    const IrValue *constant = ir_operand(integer, 1);
    return constant->kind == IR_INTEGER ? range_with_constant(integer, constant)
                                        : whole_range(bits);
}

Range range_where(unsigned predicate, const IrValue *bound)
{
    uint32_t bits = bound->type->bits;
    Range all = whole_range(bits), at = range_of(bound);
    bool below = predicate & IR_IF_LESS, above = predicate & IR_IF_GREATER;
    bool is_strict = !(predicate & IR_IF_EQUAL);
    if (predicate & IR_SIGNED)
        return signed_range(
            bits,
            below ? all.least_signed
                  : at.least_signed + (is_strict && at.most_signed < all.most_signed),
            above ? all.most_signed
                  : at.most_signed - (is_strict && at.least_signed > all.least_signed));
    return unsigned_range(bits, below ? 0 : at.least + (is_strict && at.most < all.most),
                          above ? all.most : at.most - (is_strict && at.least > 0));
}

unsigned range_compare(Range range, const IrValue *integer, bool is_signed)
{
    IrSigned number = ir_signed(integer);
    unsigned low = is_signed ? OUTCOME_OF(range.least_signed, number)
                             : OUTCOME_OF(range.least, integer->integer);
    unsigned high = is_signed ? OUTCOME_OF(range.most_signed, number)
                              : OUTCOME_OF(range.most, integer->integer);
    unsigned outcomes = low | high | (low != high ? IR_IF_EQUAL : 0);
    bool is_outside = number < range.least_signed || number > range.most_signed;
    return is_outside ? outcomes & IR_IF_UNEQUAL : outcomes;
}

static bool not_zero(const IrValue *value, unsigned depth);

static bool all_not_zero(const IrValue *user, size_t first, unsigned depth)
{
    for (size_t i = first; i < user->operands.len; i++) {
        const IrValue *operand = ir_operand(user, i);
        if (operand != user && !not_zero(operand, depth))
            return false;
    }
    return true;
}

static bool address_not_zero(const IrValue *address, unsigned depth)
{
    IrOffset offset = ir_offset(address->operand_type, ir_operands(address), address->operands.len);
    return address->flags & (IR_INBOUNDS | IR_NO_UNSIGNED_WRAP) &&
           (offset.constant != 0 || not_zero(ir_operand(address, 0), depth));
}

static bool result_not_zero(const IrValue *value, unsigned depth)
{
    switch (value->op) {
    case OP_ALLOCA:
        return true;
    case OP_LOAD:
        return value->flags & IR_NOT_NULL;
    case OP_CALL:
    case OP_INVOKE:
        return ir_call_traits(value) & IR_RESULT_NOT_NULL;
    case OP_GETELEMENTPTR:
        return address_not_zero(value, depth);
    case OP_ZEXT:
    case OP_SEXT:
    case OP_BITCAST:
        return not_zero(ir_operand(value, 0), depth);
    case OP_ADD:
    case OP_OR:
        return (value->op == OP_OR || value->flags & IR_NO_UNSIGNED_WRAP) &&
               (not_zero(ir_operand(value, 0), depth) || not_zero(ir_operand(value, 1), depth));
    case OP_SELECT:
        return all_not_zero(value, 1, depth);
    case OP_PHI:
        return all_not_zero(value, 0, MAX_OF(depth, MOST_DEPTH - 1));
    default:
        return false;
    }
}

static bool not_zero(const IrValue *value, unsigned depth)
{
    switch (value->kind) {
    case IR_INTEGER:
        return value->integer != 0;
    case IR_ADDRESS:
        return value->global && !value->global->may_be_null;
    case IR_ARGUMENT:
        return value->parameter->is_not_null || value->parameter->is_dereferenceable ||
               value->parameter->copied_type;
    case IR_INSTRUCTION:
        return depth < MOST_DEPTH && result_not_zero(value, depth + 1);
    default:
        return false;
    }
}

bool is_known_not_zero(const IrValue *value)
{
    return not_zero(value, 0);
}

/* `counter` is a phi that is taken for not negative while that is being shown. */
static bool not_negative(const IrValue *value, const IrValue *counter, unsigned depth)
{
    if (value == counter || range_of(value).least_signed >= 0)
        return true;
    bool is_sum = ir_is_op(value, OP_ADD) && value->flags & IR_NO_SIGNED_WRAP;
    bool is_counter = ir_is_op(value, OP_PHI) && !counter;
    if (depth == MOST_DEPTH || !(is_sum || is_counter))
        return false;
    for (size_t i = 0; i < value->operands.len; i++) {
        if (!not_negative(ir_operand(value, i), is_counter ? value : counter, depth + 1))
            return false;
    }
    return true;
}

bool is_known_not_negative(const IrValue *integer)
{
    return not_negative(integer, NULL, 0);
}

IrUnsigned possible_bits(const IrValue *integer)
{
    IrUnsigned bits = range_of(integer).most;
    for (unsigned distance = 1; distance < IR_MAX_INTEGER_BITS; distance *= 2)
        bits |= bits >> distance;
    return bits;
}

BasedPointer pointer_base(IrCode *code, IrValue *pointer, bool inbounds_only)
{
    uint64_t sum = 0;
    for (int step = 0; step < MOST_POINTER_STEPS && ir_is_op(pointer, OP_GETELEMENTPTR); step++) {
        IrOffset offset =
            ir_offset(pointer->operand_type, ir_operands(pointer), pointer->operands.len);
        if (!offset.is_known || offset.variable_count > 0 ||
            (inbounds_only && !(pointer->flags & IR_INBOUNDS)))
            break;
        sum += offset.constant;
        pointer = ir_operand(pointer, 0);
    }
    if (pointer->kind == IR_ADDRESS && pointer->global) {
        sum += (uint64_t)pointer->offset;
        pointer = ir_address(code, pointer->type, pointer->global, 0);
    }
    return (BasedPointer){pointer, (int64_t)sum};
}

const IrType *object_type(const IrValue *base)
{
    if (base->kind == IR_ARGUMENT)
        return base->parameter->copied_type;
    if (base->kind == IR_ADDRESS)
        return base->global && !base->global->function ? base->global->type : NULL;
    bool is_single =
        ir_is_op(base, OP_ALLOCA) && (!base->operands.len || ir_is_integer(ir_operand(base, 0), 1));
    return is_single ? base->operand_type : NULL;
}

IrValue *other_operand(const IrValue *value, IrOp op, const IrValue *operand)
{
    if (!ir_is_op(value, op))
        return NULL;
    IrValue *first = ir_operand(value, 0), *second = ir_operand(value, 1);
    return first == operand ? second : second == operand ? first : NULL;
}

unsigned predicate_swapped(unsigned predicate)
{
    unsigned order = predicate & IR_IF_UNEQUAL;
    return order == IR_IF_LESS || order == IR_IF_GREATER ? predicate ^ IR_IF_UNEQUAL : predicate;
}
