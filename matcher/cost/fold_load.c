#include "matcher/cost/fold.h"
#include "matcher/ir/code_reader.h"

/* The element that holds the byte at `offset`, which becomes relative to it. NULL for padding, and
 * for a constant that has no elements. */
static IrValue *element_at(IrCode *code, IrValue *aggregate, uint64_t *offset)
{
    const IrType *type = aggregate->type;
    uint64_t index = 0;
    if (type->kind == IR_TYPE_STRUCT && type->members.len > 0) {
        while (index + 1 < type->members.len && type->member_offsets[index + 1] <= *offset)
            index++;
        *offset -= type->member_offsets[index];
    } else if (type->element && type->element->size > 0) {
        index = *offset / type->element->size;
        *offset %= type->element->size;
    } else {
        return NULL;
    }
    IrValue *element = ir_element(code, aggregate, index);
    return *offset < element->type->size ? element : NULL;
}

/* Returns false for a byte of an address, or of another value that is not computed. */
static bool read_byte(IrCode *code, IrValue *value, uint64_t offset, uint8_t *byte)
{
    while (value && (value->kind == IR_AGGREGATE || value->kind == IR_BYTES))
        value = element_at(code, value, &offset);
    *byte = 0;
    if (!value || ir_is_zero(value) || ir_is_undefined(value))
        return true;
    if (value->kind == IR_REAL)
        value = fold_bitcast(code, ir_integer_type(&code->types, value->type->bits), value);
    if (value->kind != IR_INTEGER || code->types.is_big_endian)
        return false;
    if (offset < sizeof value->integer)
        *byte = (uint8_t)(value->integer >> 8 * offset);
    return true;
}

static IrValue *load_bytes(IrCode *code, const IrType *type, IrValue *whole, uint64_t offset);

static IrValue *load_lanes(IrCode *code, const IrType *type, IrValue *whole, uint64_t offset)
{
    IrValues lanes = {0};
    while (lanes.len < type->count) {
        IrValue *lane =
            load_bytes(code, type->element, whole, offset + lanes.len * type->element->size);
        if (!lane)
            return NULL;
        vec_push(code->arena, &lanes, lane);
    }
    return ir_aggregate(code, type, lanes);
}

static IrValue *load_bytes(IrCode *code, const IrType *type, IrValue *whole, uint64_t offset)
{
    if (type->kind == IR_TYPE_STRUCT || type->kind == IR_TYPE_ARRAY)
        return NULL;
    if (type->kind == IR_TYPE_VECTOR && type->count <= IR_MAX_LANES &&
        type->element->bits == 8 * type->element->size)
        return load_lanes(code, type, whole, offset);
    if (type->bits == 0 || type->bits > IR_MAX_INTEGER_BITS)
        return ir_opaque(code, type, (Str){0});
    IrUnsigned bits = 0;
    for (uint32_t i = 0; 8 * i < type->bits && offset + i < whole->type->size; i++) {
        uint8_t byte;
        if (!read_byte(code, whole, offset + i, &byte))
            return NULL;
        bits |= (IrUnsigned)byte << 8 * i;
    }
    IrValue *integer = ir_integer(code, ir_integer_type(&code->types, type->bits), bits);
    return type->kind == IR_TYPE_POINTER ? ir_convert_address(code, integer, type)
                                         : fold_bitcast(code, type, integer);
}

IrValue *fold_load(IrCode *code, const IrType *type, const IrValue *address)
{
    if (address->kind != IR_ADDRESS || !address->global)
        return NULL;
    IrValue *whole = ir_code_initializer(code, address->global);
    if (!whole || !whole->type->is_sized)
        return NULL;
    uint64_t offset = (uint64_t)address->offset;
    if (offset >= whole->type->size)
        return ir_poison(code, type);
    for (IrValue *part = whole; part; part = element_at(code, part, &offset)) {
        if (offset == 0 && part->type == type)
            return part;
        if (offset == 0 && part->kind == IR_ADDRESS && type->kind == IR_TYPE_INTEGER)
            return ir_convert_address(code, part, type);
    }
    return load_bytes(code, type, whole, (uint64_t)address->offset);
}
