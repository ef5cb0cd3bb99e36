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

static bool is_computed_real(const IrType *type)
{
    return type->kind == IR_TYPE_FLOAT && (type->bits == 32 || type->bits == 64);
}

IrValue *ir_real(IrCode *code, const IrType *type, double value)
{
    if (!is_computed_real(type))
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
    return is_computed_real(type) ? ir_real(code, type, 0) : intern(code, IR_ZEROS, type, 0, 0);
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
    return text.len ? intern(code, IR_OPAQUE, type, str_hash(text), text.len)
                    : new_constant(code, IR_OPAQUE, type);
}

IrValue *ir_aggregate(IrCode *code, const IrType *type, IrValues elements)
{
    bool are_zero = true;
    vec_each (element, &elements)
        are_zero &= ir_is_zero(*element);
    if (are_zero)
        return ir_zero(code, type);
    IrValue *aggregate = new_constant(code, IR_AGGREGATE, type);
    aggregate->operands = elements;
    return aggregate;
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
