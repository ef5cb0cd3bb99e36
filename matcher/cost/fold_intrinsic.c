#include "matcher/cost/fold.h"
#include "matcher/cost/intrinsics.h"

#include <math.h>

static unsigned count_zeros(const IrValue *value, bool from_top)
{
    uint32_t bits = value->type->bits, count = 0;
    while (count < bits && !(value->integer >> (from_top ? bits - 1 - count : count) & 1))
        count++;
    return count;
}

static IrUnsigned swap_bytes(const IrValue *value)
{
    IrUnsigned swapped = 0;
    for (uint32_t shift = 0; shift < value->type->bits; shift += 8)
        swapped = swapped << 8 | (uint8_t)(value->integer >> shift);
    return swapped;
}

/* Gives the result, and whether it is not the true one. Operands of at most 64 bits leave room. */
static IrValue *fold_with_overflow(IrCode *code, const IrType *type, Str name, IrValue *left,
                                   IrValue *right)
{
    bool is_signed = *name.ptr == 's';
    IrOp op = opcode_find(str_slice(name, 1, 4))->op;
    const IrType *wide = ir_integer_type(&code->types, IR_MAX_INTEGER_BITS);
    IrUnsigned a = is_signed ? (IrUnsigned)ir_signed(left) : left->integer;
    IrUnsigned b = is_signed ? (IrUnsigned)ir_signed(right) : right->integer;
    IrUnsigned exact =
        fold_binary(code, op, ir_integer(code, wide, a), ir_integer(code, wide, b))->integer;
    IrValue *result = ir_integer(code, left->type, exact);
    bool overflows = exact != (is_signed ? (IrUnsigned)ir_signed(result) : result->integer);
    IrValues members = {0};
    vec_push(code->arena, &members, result);
    vec_push(code->arena, &members, ir_boolean(code, overflows));
    return ir_aggregate(code, type, members);
}

/* For an intrinsic with one operand, `second` is the same as `first`. */
static IrValue *fold_integers(IrCode *code, const IrType *type, Str name, IrValue *first,
                              IrValue *second)
{
    IrUnsigned value = first->integer;
    if (str_is(name, "smin") || str_is(name, "smax"))
        return (ir_signed(first) < ir_signed(second)) == str_is(name, "smin") ? first : second;
    if (str_is(name, "umin") || str_is(name, "umax"))
        return (value < second->integer) == str_is(name, "umin") ? first : second;
    if (str_is(name, "abs"))
        return ir_integer(code, type, ir_signed(first) < 0 ? -value : value);
    if (str_is(name, "ctlz") || str_is(name, "cttz"))
        return value == 0 && second->integer
                   ? ir_poison(code, type)
                   : ir_integer(code, type, count_zeros(first, str_is(name, "ctlz")));
    if (str_is(name, "bswap"))
        return ir_integer(code, type, swap_bytes(first));
    if (first->type->bits > 64)
        return NULL;
    if (str_is(name, "ctpop"))
        return ir_integer(code, type, (unsigned)__builtin_popcountll((uint64_t)value));
    if (str_ends_with(name, STR(".with.overflow")))
        return fold_with_overflow(code, type, name, first, second);
    return NULL;
}

static IrValue *fold_real(IrCode *code, const IrType *type, Str name, double value)
{
    static const struct {
        const char *name;
        double (*compute)(double);
    } functions[] = {
        {"fabs", fabs}, {"floor", floor}, {"ceil", ceil}, {"trunc", trunc}, {"round", round}};
    for (size_t i = 0; i < COUNT_OF(functions); i++) {
        if (str_is(name, functions[i].name))
            return ir_real(code, type, functions[i].compute(value));
    }
    return NULL;
}

IrValue *fold_intrinsic(IrCode *code, const IrValue *call, IrValue *const *operands)
{
    size_t count = ir_argument_count(call);
    Intrinsic intrinsic = intrinsic_of(ir_function_for_call(call, operands[count]));
    if (count == 0)
        return NULL;
    IrValue *first = operands[0], *second = operands[count > 1], *folded = NULL;
    if (str_is(intrinsic.name, "is.constant"))
        return first->kind != IR_ADDRESS || !first->global ? ir_boolean(code, true) : NULL;
    if (!(intrinsic.properties & INTRINSIC_FOLDS) || first->kind == IR_ADDRESS ||
        second->kind == IR_ADDRESS ||
        (first->kind == IR_UNDEF && first->type->kind != IR_TYPE_INTEGER))
        return NULL;
    if (first->kind == IR_INTEGER && second->kind == IR_INTEGER)
        folded = fold_integers(code, call->type, intrinsic.name, first, second);
    else if (first->kind == IR_REAL)
        folded = fold_real(code, call->type, intrinsic.name, first->real);
    return folded ? folded : ir_opaque(code, call->type, (Str){0});
}
