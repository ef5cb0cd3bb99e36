#include "base/text.h"
#include "matcher/cost/fold.h"
#include "matcher/cost/intrinsics.h"

#include <float.h>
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

static IrUnsigned reverse_bits(const IrValue *value)
{
    IrUnsigned reversed = 0;
    for (uint32_t shift = 0; shift < value->type->bits; shift++)
        reversed = reversed << 1 | (value->integer >> shift & 1);
    return reversed;
}

/* Operands of at most 64 bits leave room. */
static IrValue *fold_saturating(IrCode *code, Str name, const IrValue *left, const IrValue *right)
{
    bool is_signed = *name.ptr == 's';
    IrSigned most = (IrSigned)ir_all_ones(left->type->bits - is_signed);
    IrSigned a = is_signed ? ir_signed(left) : (IrSigned)left->integer;
    IrSigned b = is_signed ? ir_signed(right) : (IrSigned)right->integer;
    IrSigned exact = str_contains(name, STR("add")) ? a + b : a - b;
    IrSigned least = is_signed ? -most - 1 : 0, below_most = MIN_OF(exact, most);
    return ir_integer(code, left->type, (IrUnsigned)MAX_OF(below_most, least));
}

static IrValue *fold_funnel_shift(IrCode *code, Str name, IrValue *const *operands)
{
    uint32_t bits = operands[0]->type->bits, distance = (uint32_t)(operands[2]->integer % bits);
    bool is_left = str_is(name, "fshl");
    if (distance == 0)
        return operands[is_left ? 0 : 1];
    distance = is_left ? distance : bits - distance;
    return ir_integer(code, operands[0]->type,
                      operands[0]->integer << distance | operands[1]->integer >> (bits - distance));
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
        return second->integer && value == (ir_all_ones(type->bits) >> 1) + 1
                   ? ir_poison(code, type)
                   : ir_integer(code, type, ir_signed(first) < 0 ? -value : value);
    if (str_is(name, "ctlz") || str_is(name, "cttz"))
        return value == 0 && second->integer
                   ? ir_poison(code, type)
                   : ir_integer(code, type, count_zeros(first, str_is(name, "ctlz")));
    if (str_is(name, "bswap"))
        return ir_integer(code, type, swap_bytes(first));
    if (str_is(name, "bitreverse"))
        return ir_integer(code, type, reverse_bits(first));
    if (first->type->bits > 64)
        return NULL;
    if (str_is(name, "ctpop"))
        return ir_integer(code, type, (unsigned)__builtin_popcountll((uint64_t)value));
    if (str_ends_with(name, STR(".sat")))
        return fold_saturating(code, name, first, second);
    if (str_ends_with(name, STR(".with.overflow")))
        return fold_with_overflow(code, type, name, first, second);
    return NULL;
}

static IrValue *fold_exact_real(IrCode *code, const IrType *type, Str name, double first,
                                double second)
{
    static const struct {
        const char *names;
        double (*compute)(double);
    } functions[] = {{"fabs", fabs},   {"floor", floor}, {"ceil", ceil},
                     {"trunc", trunc}, {"round", round}, {"rint nearbyint roundeven", rint}};
    for (size_t i = 0; i < COUNT_OF(functions); i++) {
        if (text_is_among(name, functions[i].names))
            return ir_real(code, type, functions[i].compute(first));
    }
    if (str_is(name, "copysign"))
        return ir_real(code, type, copysign(first, second));
    bool is_less = first < second || (first == second && signbit(first));
    if (!text_is_among(name, "minnum maxnum minimum maximum"))
        return NULL;
    if (isunordered(first, second))
        return ir_real(code, type, str_ends_with(name, STR("num")) ? fmin(first, second) : NAN);
    return ir_real(code, type, is_less == str_starts_with(name, STR("min")) ? first : second);
}

/* LLVM also asks the C library, and gives up if that reports an error. */
static IrValue *fold_by_library(IrCode *code, const IrType *type, Str name, double first,
                                double second)
{
    static const struct {
        const char *name;
        double (*compute)(double);
    } functions[] = {{"sqrt", sqrt}, {"exp", exp},     {"log", log},  {"log2", log2},
                     {"sin", sin},   {"log10", log10}, {"cos", cos},  {"exp2", exp2},
                     {"atan", atan}, {"sinh", sinh},   {"cosh", cosh}};
    size_t i = 0;
    while (i < COUNT_OF(functions) && !str_is(name, functions[i].name))
        i++;
    if (i == COUNT_OF(functions) && !str_is(name, "pow"))
        return NULL;
    double result = i < COUNT_OF(functions) ? functions[i].compute(first) : pow(first, second);
    bool is_plain = isfinite(first) && isfinite(second) &&
                    (isnormal(result) || (result == 0 && (first == 0 || first == 1)));
    return is_plain || code->folds_freely ? ir_real(code, type, result) : NULL;
}

static IrValue *fold_reals(IrCode *code, const IrType *type, Str name, IrValue *const *operands,
                           size_t count)
{
    double first = operands[0]->real, second = operands[count > 1]->real;
    if (count == 3 && text_is_among(name, "fma fmuladd"))
        return ir_real(code, type,
                       type->bits == 32
                           ? fmaf((float)first, (float)second, (float)operands[2]->real)
                           : fma(first, second, operands[2]->real));
    IrValue *exact = fold_exact_real(code, type, name, first, second);
    return exact ? exact : fold_by_library(code, type, name, first, second);
}

/* The number of its bit in the mask of `is.fpclass`. */
static int class_of(const IrValue *value)
{
    enum { QUIET_NAN = 1, NEGATIVE_ZERO = 5, POSITIVE_ZERO = 6 };
    double size = fabs(value->real), least_normal = value->type->bits == 32 ? FLT_MIN : DBL_MIN;
    int rank = (size > 0) + (size >= least_normal) + (size == INFINITY);
    return isnan(size)            ? QUIET_NAN
           : signbit(value->real) ? NEGATIVE_ZERO - rank
                                  : POSITIVE_ZERO + rank;
}

IrValue *fold_intrinsic(IrCode *code, const IrValue *call, IrValue *const *operands)
{
    size_t count = ir_argument_count(call);
    Intrinsic intrinsic = intrinsic_of(ir_function_for_call(call, operands[count]));
    if (count == 0)
        return NULL;
    IrValue *first = operands[0];
    if (str_is(intrinsic.name, "is.constant"))
        return first->kind != IR_ADDRESS || !first->global ? ir_boolean(code, true) : NULL;
    if (str_is(intrinsic.name, "is.fpclass") && first->kind == IR_REAL &&
        operands[1]->kind == IR_INTEGER)
        return ir_boolean(code, operands[1]->integer >> class_of(first) & 1);
    for (size_t i = 1; i < count; i++) {
        if (operands[i]->kind != first->kind)
            return NULL;
    }
    if (!(intrinsic.properties & INTRINSIC_FOLDS))
        return NULL;
    if (first->kind == IR_REAL && (code->folds_freely || ir_is_float_or_double(first->type)))
        return fold_reals(code, call->type, intrinsic.name, operands, count);
    if (first->kind != IR_INTEGER)
        return NULL;
    return count == 3 && text_is_among(intrinsic.name, "fshl fshr")
               ? fold_funnel_shift(code, intrinsic.name, operands)
               : fold_integers(code, call->type, intrinsic.name, first, operands[count > 1]);
}
