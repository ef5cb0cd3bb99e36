#include "matcher/ir/constants.h"

#include <math.h>

static IrValue *new_constant(IrCode *code, IrValueKind kind, const IrType *type)
{
    IrValue *constant = NEW(code->arena, IrValue);
    *constant = (IrValue){.kind = kind, .type = type};
    return constant;
}

/* `low` and `high` are all that tells it from the others of its kind and type. */
static IrValue *intern(IrCode *code, IrValueKind kind, const IrType *type, uint64_t low,
                       uint64_t high)
{
    const uint64_t fields[] = {kind, (uintptr_t)type, low, high};
    Str key = {(const char *)fields, sizeof fields};
    IrValue *constant = strmap_get(&code->constants, key);
    if (constant)
        return constant;
    StrEntry *entry =
        strmap_insert(code->arena, &code->constants, str_copy(code->arena, key), NULL);
    return entry->value = new_constant(code, kind, type);
}

IrValue *ir_integer(IrCode *code, const IrType *type, IrUnsigned value)
{
    if (type->kind == IR_TYPE_VECTOR)
        return ir_splat(code, type, ir_integer(code, type->element, value));
    if (type->kind != IR_TYPE_INTEGER || type->bits > IR_MAX_INTEGER_BITS)
        return ir_opaque(code, type, (Str){0});
    value &= ir_all_ones(type->bits);
    IrValue *constant = intern(code, IR_INTEGER, type, (uint64_t)value, (uint64_t)(value >> 64));
    constant->integer = value;
    return constant;
}

IrValue *ir_boolean(IrCode *code, bool value)
{
    return ir_integer(code, ir_integer_type(&code->types, 1), value);
}

/* Whether each floating-point type holds the number exactly. */
static bool is_short(double value)
{
    enum { FEWEST_DIGITS = 8, LEAST_EXPONENT = -13, MOST_EXPONENT = 16 };
    int exponent = 0;
    double digits = ldexp(frexp(value, &exponent), FEWEST_DIGITS);
    return !isfinite(value) ||
           (digits == trunc(digits) && exponent >= LEAST_EXPONENT && exponent <= MOST_EXPONENT);
}

IrValue *ir_real(IrCode *code, const IrType *type, double value)
{
    if (type->kind == IR_TYPE_VECTOR)
        return ir_splat(code, type, ir_real(code, type->element, value));
    if (type->kind != IR_TYPE_FLOAT || !(ir_is_float_or_double(type) || is_short(value)))
        return ir_opaque(code, type, (Str){0});
    value = type->bits == 32 ? (float)value : value;
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    IrValue *constant = intern(code, IR_REAL, type, bits, 0);
    constant->real = value;
    return constant;
}

IrValue *ir_address(IrCode *code, const IrType *type, IrGlobal *global, int64_t offset)
{
    if (!global && type->kind != IR_TYPE_POINTER)
        return ir_integer(code, type, (uint64_t)offset);
    IrValue *constant = intern(code, IR_ADDRESS, type, (uintptr_t)global, (uint64_t)offset);
    constant->global = global;
    constant->offset = offset;
    return constant;
}

IrValue *ir_zero(IrCode *code, const IrType *type)
{
    if (type->kind == IR_TYPE_POINTER ||
        (type->kind == IR_TYPE_INTEGER && type->bits <= IR_MAX_INTEGER_BITS))
        return ir_address(code, type, NULL, 0);
    return type->kind == IR_TYPE_FLOAT ? ir_real(code, type, 0)
                                       : intern(code, IR_ZEROS, type, 0, 0);
}

IrValue *ir_undef(IrCode *code, const IrType *type)
{
    return intern(code, IR_UNDEF, type, 0, 0);
}

IrValue *ir_poison(IrCode *code, const IrType *type)
{
    return intern(code, IR_POISON, type, 0, 0);
}

IrValue *ir_opaque(IrCode *code, const IrType *type, Str text)
{
    IrValue *constant = text.len ? intern(code, IR_OPAQUE, type, str_hash(text), text.len)
                                 : new_constant(code, IR_OPAQUE, type);
    constant->bytes = text;
    return constant;
}

IrValue *ir_aggregate(IrCode *code, const IrType *type, IrValues elements)
{
    bool are_zero = true, are_undef = true, are_poison = true;
    vec_each (element, &elements) {
        are_zero &= ir_is_zero(*element);
        are_undef &= (*element)->kind == IR_UNDEF;
        are_poison &= (*element)->kind == IR_POISON;
    }
    if (are_zero || are_undef || are_poison)
        return are_zero ? ir_zero(code, type) : intern(code, elements.items[0]->kind, type, 0, 0);
    Str addresses = {(const char *)elements.items, elements.len * sizeof *elements.items};
    IrValue *aggregate = intern(code, IR_AGGREGATE, type, str_hash(addresses), elements.len);
    aggregate->operands = elements;
    return aggregate;
}

IrValue *ir_splat(IrCode *code, const IrType *type, IrValue *lane)
{
    if (type->kind != IR_TYPE_VECTOR)
        return lane;
    if (type->count > IR_MAX_LANES)
        return ir_opaque(code, type, (Str){0});
    IrValues lanes = {0};
    while (lanes.len < type->count)
        vec_push(code->arena, &lanes, lane);
    return ir_aggregate(code, type, lanes);
}

IrValue *ir_convert_address(IrCode *code, IrValue *constant, const IrType *type)
{
    if (constant->kind == IR_INTEGER)
        return ir_address(code, type, NULL, (int64_t)constant->integer);
    if (constant->kind == IR_ADDRESS && (!constant->global || type->bits >= constant->type->bits))
        return ir_address(code, type, constant->global, constant->offset);
    return ir_opaque(code, type, (Str){0});
}

IrValue *ir_element(IrCode *code, IrValue *aggregate, uint64_t index)
{
    const IrType *type = ir_type_member(aggregate->type, index);
    if (!type)
        return ir_opaque(code, aggregate->type, (Str){0});
    if (aggregate->kind == IR_AGGREGATE && index < aggregate->operands.len)
        return aggregate->operands.items[index];
    if (aggregate->kind == IR_BYTES && index < aggregate->bytes.len)
        return ir_integer(code, type, (uint8_t)aggregate->bytes.ptr[index]);
    if (aggregate->kind == IR_ZEROS)
        return ir_zero(code, type);
    if (ir_is_undefined(aggregate))
        return intern(code, aggregate->kind, type, 0, 0);
    return ir_opaque(code, type, (Str){0});
}

IrValue *ir_common_lane(IrCode *code, IrValue *value)
{
    if (value->kind != IR_AGGREGATE && value->kind != IR_ZEROS)
        return value;
    vec_each (element, &value->operands) {
        if (*element != value->operands.items[0])
            return value;
    }
    return ir_lane(code, value, 0);
}

bool ir_is_zero(const IrValue *value)
{
    switch (value->kind) {
    case IR_INTEGER:
        return value->integer == 0;
    case IR_REAL:
        return value->real == 0 && !signbit(value->real);
    case IR_ADDRESS:
        return !value->global && value->offset == 0;
    default:
        return value->kind == IR_ZEROS;
    }
}

bool ir_is_integer(const IrValue *value, IrSigned number)
{
    if (value->kind == IR_AGGREGATE && value->type->kind == IR_TYPE_VECTOR) {
        vec_each (element, &value->operands) {
            if (!ir_is_integer(*element, number))
                return false;
        }
        return true;
    }
    if (value->kind == IR_INTEGER)
        return value->integer == ((IrUnsigned)number & ir_all_ones(value->type->bits));
    return number == 0 && value->kind == IR_ZEROS;
}

bool ir_has_undefined_lane(const IrValue *value)
{
    for (size_t i = 0; value->kind == IR_AGGREGATE && i < value->operands.len; i++) {
        if (ir_is_undefined(value->operands.items[i]))
            return true;
    }
    return ir_is_undefined(value);
}
