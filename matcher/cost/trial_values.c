#include "matcher/cost/trial_values.h"

#include "matcher/cost/facts.h"
#include "matcher/cost/fold.h"

#include <math.h>

static uint64_t next_bits(Chooser *chooser)
{
    chooser->state++;
    return str_hash((Str){(const char *)&chooser->state, sizeof chooser->state});
}

uint64_t chooser_below(Chooser *chooser, uint64_t limit)
{
    return next_bits(chooser) % limit;
}

static bool is_small_round(const Chooser *chooser)
{
    return chooser->round % 3 == 0;
}

static IrUnsigned pick_integer(Chooser *chooser, uint32_t bits)
{
    IrUnsigned any = (IrUnsigned)next_bits(chooser) << 64;
    any = (any | next_bits(chooser)) & ir_all_ones(bits);
    IrUnsigned small = chooser_below(chooser, chooser->round % 2 ? 40 : 8),
               largest = ir_all_ones(bits) >> 1;
    if (is_small_round(chooser))
        return small;
    IrUnsigned shorter =
        any >> chooser_below(chooser, MIN_OF(MAX_OF(bits, 1), IR_MAX_INTEGER_BITS));
    const IrUnsigned choices[] = {0,   small,   -small,   any,
                                  any, shorter, -shorter, largest + small % 2};
    return choices[chooser_below(chooser, COUNT_OF(choices))];
}

static double pick_real(Chooser *chooser)
{
    static const double choices[] = {0, 0, 1, 0.5, 3, INFINITY, NAN, 0x1p15, 0x1p-40, 0x1p100};
    enum { EXACT_CHOICES = 7 };
    if (is_small_round(chooser))
        return (double)chooser_below(chooser, 8);
    double real = choices[chooser_below(chooser, chooser->avoids_rounding ? EXACT_CHOICES
                                                                          : COUNT_OF(choices))];
    return chooser_below(chooser, 2) ? real : -real;
}

static const IrRange *promised_range(const IrValue *value)
{
    if (value->kind != IR_INSTRUCTION)
        return value->kind == IR_ARGUMENT ? value->parameter->range : NULL;
    const IrGlobal *callee = ir_callee(value);
    return callee && !value->range ? callee->result_range : value->range;
}

static bool is_promised_finite(const IrValue *value)
{
    if (value->kind == IR_ARGUMENT)
        return value->parameter->is_finite;
    return value->flags & (IR_NO_NANS | IR_NO_INFINITIES) ||
           (ir_is_call(value) && ir_call_traits(value) & IR_RESULT_FINITE);
}

static bool allows_lane(const IrValue *unknown, const IrValue *lane)
{
    const IrRange *range = promised_range(unknown);
    if (lane->kind == IR_REAL && unknown->kind == IR_OPAQUE)
        return isnormal(lane->real);
    if (lane->kind == IR_REAL)
        return isfinite(lane->real) || !is_promised_finite(unknown);
    if (lane->kind == IR_INTEGER && range) {
        IrUnsigned ones = ir_all_ones(lane->type->bits);
        return ((lane->integer - range->low) & ones) < ((range->high - range->low) & ones);
    }
    if (lane->kind == IR_ADDRESS && lane->offset % 2 != 0 && ir_is_op(unknown, OP_ALLOCA))
        return false;
    return !ir_is_zero(lane) || !is_known_not_zero(unknown);
}

static uint64_t lane_count(const IrType *type)
{
    return type->kind == IR_TYPE_VECTOR ? MIN_OF(type->count, IR_MAX_LANES) : 1;
}

bool constant_is_allowed(IrCode *code, const IrValue *unknown, IrValue *constant)
{
    for (uint64_t i = 0; i < lane_count(constant->type); i++) {
        if (!allows_lane(unknown, ir_lane(code, constant, i)))
            return false;
    }
    return true;
}

static IrValue *pick_lane(Chooser *chooser, const IrValue *unknown, const IrType *type)
{
    IrCode *code = chooser->code;
    if (type->kind == IR_TYPE_FLOAT) {
        IrValue *real = ir_real(code, type, pick_real(chooser));
        return real->kind == IR_REAL && allows_lane(unknown, real) ? real : ir_real(code, type, 2);
    }
    const IrRange *range = promised_range(unknown);
    IrUnsigned number = pick_integer(chooser, type->bits);
    IrUnsigned span = range ? (range->high - range->low) & ir_all_ones(type->bits) : 0;
    if (span > 0)
        number = range->low + number % span;
    else if (ir_is_op(unknown, OP_ALLOCA))
        number = number << 2 | 2;
    else if (number == 0 && is_known_not_zero(unknown))
        number = 1;
    return type->kind == IR_TYPE_POINTER ? ir_address(code, type, NULL, (int64_t)number)
                                         : ir_integer(code, type, number);
}

IrValue *chooser_pick(Chooser *chooser, const IrValue *unknown)
{
    const IrType *type = unknown->type;
    if (type->kind != IR_TYPE_VECTOR)
        return pick_lane(chooser, unknown, type);
    IrValues lanes = {0};
    while (lanes.len < lane_count(type)) {
        IrValue *lane = pick_lane(chooser, unknown, type->element);
        vec_push(chooser->code->arena, &lanes, lane);
    }
    return ir_aggregate(chooser->code, type, lanes);
}

IrValue *chooser_near(Chooser *chooser, IrValue *constant)
{
    IrCode *code = chooser->code;
    const IrType *type = constant->type;
    int step = (int)chooser_below(chooser, 4) - 1;
    if (step % 2 == 0)
        return constant;
    if (constant->kind == IR_ADDRESS)
        return ir_address(code, type, NULL, (int64_t)((uint64_t)constant->offset + (uint64_t)step));
    return ir_lane_type(type)->kind == IR_TYPE_FLOAT
               ? fold_binary(code, OP_FMUL, constant, ir_real(code, type, ldexp(1, step)))
               : fold_binary(code, OP_ADD, constant, ir_integer(code, type, (IrUnsigned)step));
}

/* `a` and `b` are both IrSigned or both IrUnsigned, and so is `result`. */
#define WRAPS(op, a, b, result, room)                           \
    (((op) == OP_ADD   ? __builtin_add_overflow(a, b, room)     \
      : (op) == OP_SUB ? __builtin_sub_overflow(a, b, room)     \
                       : __builtin_mul_overflow(a, b, room)) || \
     *(room) != (result))

static bool wraps(IrOp op, const IrValue *left, const IrValue *right, const IrValue *result,
                  bool is_signed)
{
    if (op == OP_TRUNC)
        return is_signed ? ir_signed(left) != ir_signed(result) : left->integer != result->integer;
    if (op == OP_SHL)
        return is_signed ? ir_signed(result) >> right->integer != ir_signed(left)
                         : result->integer >> right->integer != left->integer;
    IrSigned signed_room;
    IrUnsigned room;
    return is_signed ? WRAPS(op, ir_signed(left), ir_signed(right), ir_signed(result), &signed_room)
                     : WRAPS(op, left->integer, right->integer, result->integer, &room);
}

static bool integers_break_flags(IrCode *code, const IrValue *instruction, IrValue *left,
                                 IrValue *right, IrValue *result)
{
    IrOp op = instruction->op;
    unsigned flags = instruction->flags;
    if (flags & IR_EXACT)
        return constants_differ(
            code, fold_binary(code, op_is_shift(op) ? OP_SHL : OP_MUL, result, right), left, false);
    return (flags & IR_NO_SIGNED_WRAP && wraps(op, left, right, result, true)) ||
           (flags & IR_NO_UNSIGNED_WRAP && wraps(op, left, right, result, false)) ||
           (flags & IR_DISJOINT && left->integer & right->integer) ||
           (flags & IR_NOT_NEGATIVE && ir_signed(left) < 0);
}

static bool real_breaks_flags(unsigned flags, const IrValue *value)
{
    return value->kind == IR_REAL && ((flags & IR_NO_NANS && isnan(value->real)) ||
                                      (flags & IR_NO_INFINITIES && isinf(value->real)));
}

bool constant_breaks_flags(IrCode *code, const IrValue *instruction, IrValue *const *operands,
                           IrValue *result)
{
    unsigned flags = instruction->flags;
    if (instruction->op == OP_GETELEMENTPTR)
        return flags & (IR_INBOUNDS | IR_NO_UNSIGNED_WRAP) &&
               ir_is_zero(operands[0]) != ir_is_zero(result);
    for (uint64_t i = 0; flags & ~(unsigned)IR_PREDICATE && i < lane_count(result->type); i++) {
        IrValue *left = ir_lane(code, operands[0], i), *lane = ir_lane(code, result, i);
        IrValue *right = ir_lane(code, operands[instruction->operands.len > 1], i);
        if (left->kind == IR_INTEGER && right->kind == IR_INTEGER && lane->kind == IR_INTEGER
                ? integers_break_flags(code, instruction, left, right, lane)
                : real_breaks_flags(flags, left) || real_breaks_flags(flags, right) ||
                      real_breaks_flags(flags, lane))
            return true;
    }
    return false;
}

bool constants_differ(IrCode *code, IrValue *first, IrValue *second, bool is_fast_math)
{
    size_t count = MAX_OF(first->operands.len, second->operands.len);
    for (size_t i = 0; i < count; i++) {
        if (constants_differ(code, ir_element(code, first, i), ir_element(code, second, i),
                             is_fast_math))
            return true;
    }
    if (first->kind != second->kind)
        return false;
    if (first->kind == IR_INTEGER)
        return first->integer != second->integer;
    if (first->kind != IR_REAL)
        return first->kind == IR_ADDRESS && first->offset != second->offset;
    if (isnan(first->real) || isnan(second->real))
        return !isnan(first->real) || !isnan(second->real);
    if (is_fast_math && isfinite(first->real))
        return fabs(first->real - second->real) > fabs(first->real) * 0x1p-20;
    return first->real != second->real || !signbit(first->real) != !signbit(second->real);
}
