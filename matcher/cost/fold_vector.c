#include "matcher/cost/fold.h"

/* A vector is opaque as a whole if one of its lanes is not computed. */
static IrValue *vector_of(IrCode *code, const IrType *type, IrValues lanes)
{
    vec_each (lane, &lanes) {
        if ((*lane)->kind == IR_OPAQUE && (*lane)->bytes.len == 0)
            return ir_opaque(code, type, (Str){0});
    }
    return ir_aggregate(code, type, lanes);
}

IrValue *fold_lanes(IrCode *code, const IrValue *instruction, IrValue *const *operands)
{
    enum { MOST_OPERANDS = 4 };
    const IrType *type = instruction->type;
    if (instruction->operands.len > MOST_OPERANDS || type->count > IR_MAX_LANES)
        return ir_is_call(instruction) ? NULL : ir_opaque(code, type, (Str){0});
    IrValue scalar = *instruction, *parts[MOST_OPERANDS];
    scalar.type = type->element;
    IrValues lanes = {0};
    while (lanes.len < type->count) {
        for (size_t i = 0; i < instruction->operands.len; i++)
            parts[i] = ir_lane(code, operands[i], lanes.len);
        IrValue *lane = fold_instruction(code, &scalar, parts);
        if (!lane)
            return NULL;
        vec_push(code->arena, &lanes, lane);
    }
    return vector_of(code, type, lanes);
}

IrValue *fold_shuffle(IrCode *code, const IrType *type, IrValue *const *operands)
{
    uint64_t count = operands[0]->type->count;
    if (type->kind != IR_TYPE_VECTOR || type->count > IR_MAX_LANES || count == 0)
        return ir_opaque(code, type, (Str){0});
    IrValues lanes = {0};
    while (lanes.len < type->count) {
        const IrValue *index = ir_lane(code, operands[2], lanes.len);
        IrValue *lane = index->kind == IR_INTEGER ? ir_lane(code, operands[index->integer >= count],
                                                            (uint64_t)(index->integer % count))
                                                  : ir_poison(code, type->element);
        vec_push(code->arena, &lanes, lane);
    }
    return vector_of(code, type, lanes);
}

/* The `width` bits from `start` on, of a value whose first lane holds the lowest ones. */
static bool read_bits(IrCode *code, IrValue *value, uint64_t start, uint32_t width,
                      IrUnsigned *bits)
{
    uint32_t lane_width = ir_lane_type(value->type)->bits;
    *bits = 0;
    for (uint32_t done = 0; done < width && lane_width > 0;) {
        IrValue *lane = ir_lane(code, value, (start + done) / lane_width);
        if (lane->kind == IR_REAL)
            lane = fold_bitcast(code, ir_integer_type(&code->types, lane_width), lane);
        if (lane->kind != IR_INTEGER || lane_width > IR_MAX_INTEGER_BITS)
            return false;
        uint32_t skipped = (uint32_t)((start + done) % lane_width);
        *bits |= lane->integer >> skipped << done;
        done += lane_width - skipped;
    }
    return lane_width > 0;
}

IrValue *fold_vector_bitcast(IrCode *code, const IrType *type, IrValue *value)
{
    const IrType *lane = ir_lane_type(type);
    uint64_t count = lane == type ? 1 : type->count;
    if (code->types.is_big_endian || lane->bits == 0 || lane->bits > IR_MAX_INTEGER_BITS ||
        count == 0 || count > IR_MAX_LANES)
        return ir_opaque(code, type, (Str){0});
    IrValues lanes = {0};
    while (lanes.len < count) {
        IrUnsigned bits;
        if (!read_bits(code, value, lanes.len * lane->bits, lane->bits, &bits))
            return ir_opaque(code, type, (Str){0});
        IrValue *integer = ir_integer(code, ir_integer_type(&code->types, lane->bits), bits);
        IrValue *converted = fold_bitcast(code, lane, integer);
        vec_push(code->arena, &lanes, converted);
    }
    return lane == type ? lanes.items[0] : vector_of(code, type, lanes);
}
