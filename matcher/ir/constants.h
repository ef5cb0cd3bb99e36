/* Makes constants, and tells what they are. */
#ifndef MATCHER_IR_CONSTANTS_H
#define MATCHER_IR_CONSTANTS_H
#include "matcher/ir/code.h"

/* Cuts the value to the type's width. Opaque for a type that is too wide, or no integer. A vector
 * has it in each lane. */
IrValue *ir_integer(IrCode *code, const IrType *type, IrUnsigned value);
IrValue *ir_boolean(IrCode *code, bool value);
/* Rounds the value to the type. The other types than float and double hold only numbers of a few
 * digits, and the rest are opaque. A vector has it in each lane. */
IrValue *ir_real(IrCode *code, const IrType *type, double value);
/* `global` may be NULL, and `type` may be an integer. */
IrValue *ir_address(IrCode *code, const IrType *type, IrGlobal *global, int64_t offset);
IrValue *ir_zero(IrCode *code, const IrType *type);
IrValue *ir_undef(IrCode *code, const IrType *type);
IrValue *ir_poison(IrCode *code, const IrType *type);
/* Two opaque constants are equal if their texts are equal and not empty. */
IrValue *ir_opaque(IrCode *code, const IrType *type, Str text);
/* Keeps `elements`. */
IrValue *ir_aggregate(IrCode *code, const IrType *type, IrValues elements);
/* A vector of nothing but `lane`. For any other type, `lane` itself. */
IrValue *ir_splat(IrCode *code, const IrType *type, IrValue *lane);

/* The constant converted between pointers and integers, with no change of value. */
IrValue *ir_convert_address(IrCode *code, IrValue *constant, const IrType *type);

/* One element of a constant array, vector or struct. */
IrValue *ir_element(IrCode *code, IrValue *aggregate, uint64_t index);

/* What each lane of a constant vector is, if they are all the same. Otherwise the value itself. */
IrValue *ir_common_lane(IrCode *code, IrValue *value);

/* One lane of a constant vector. Any other constant stands for all lanes. */
static inline IrValue *ir_lane(IrCode *code, IrValue *constant, uint64_t index)
{
    return constant->type->kind == IR_TYPE_VECTOR ? ir_element(code, constant, index) : constant;
}

static inline IrUnsigned ir_all_ones(uint32_t bits)
{
    return bits >= IR_MAX_INTEGER_BITS ? ~(IrUnsigned)0 : ((IrUnsigned)1 << bits) - 1;
}

static inline IrSigned ir_sign_extend(IrUnsigned value, uint32_t bits)
{
    IrUnsigned magnitude = ir_all_ones(bits) >> 1;
    return (IrSigned)(value > magnitude ? value | ~magnitude : value);
}

static inline IrSigned ir_signed(const IrValue *integer)
{
    return ir_sign_extend(integer->integer, integer->type->bits);
}

/* Whether all its bits are clear. */
bool ir_is_zero(const IrValue *value);

/* Whether it is that integer, cut to its own width, or a vector of nothing else. */
bool ir_is_integer(const IrValue *value, IrSigned number);

/* Whether it, or one of its lanes or members, is undef or poison. */
bool ir_has_undefined_lane(const IrValue *value);

static inline bool ir_is_undefined(const IrValue *value)
{
    return value->kind == IR_UNDEF || value->kind == IR_POISON;
}
#endif
