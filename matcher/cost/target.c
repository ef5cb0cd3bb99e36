#include "matcher/cost/target.h"

#include "matcher/cost/processor.h"
#include "matcher/ir/constants.h"

Target target_of(const IrModule *module)
{
    Str triple = module->triple;
    if (triple.len == 0)
        return (Target){TARGET_NONE};
    if (!str_starts_with(triple, STR("x86_64-")) || str_ends_with(triple, STR("x32")) ||
        str_contains(triple, STR("windows")) || str_contains(triple, STR("mingw")))
        return (Target){TARGET_UNKNOWN};
    return (Target){TARGET_X86_64, str_contains(triple, STR("-apple-")),
                    STR("e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64")};
}

static Price free_if(bool is_free)
{
    return is_free ? PRICE_FREE : PRICE_PAID;
}

static bool is_free_on_any_target(const IrCode *code, const IrValue *cast)
{
    const IrType *from = ir_operand(cast, 0)->type, *to = cast->type;
    switch (cast->op) {
    case OP_INTTOPTR:
        return ir_is_native_integer(&code->types, from->bits) && from->bits <= to->bits;
    case OP_PTRTOINT:
    case OP_PTRTOADDR:
        return ir_is_native_integer(&code->types, to->bits) && to->bits >= from->bits;
    case OP_TRUNC:
        return ir_is_native_integer(&code->types, to->bits);
    default:
        return false;
    }
}

static bool fills_register(uint32_t bits)
{
    return bits == 8 || bits == 16 || bits == 32 || bits == 64;
}

static uint64_t vector_register_bytes(const IrFunction *function)
{
    return processor_has(function, STR("+avx")) ? 32 : 16;
}

/* Whether more features and attributes than are read here decide which registers hold it. */
static bool has_unusual_lanes(const IrFunction *function, const IrType *vector)
{
    const IrType *lane = vector->element;
    return vector->count == 1 || (lane->kind == IR_TYPE_FLOAT && !ir_is_float_or_double(lane)) ||
           ((vector->size > 32 || lane->bits == 1) && processor_has(function, STR("+avx512f")));
}

/* Writing 32 bits clears the rest of a register, and a load can extend what it loads. */
static Price price_x86_cast(const IrFunction *function, const IrValue *cast)
{
    const IrValue *source = ir_operand(cast, 0);
    uint32_t from = source->type->bits, to = cast->type->bits;
    bool extends_load = ir_is_op(source, OP_LOAD) && fills_register(to);
    if (cast->type->kind == IR_TYPE_VECTOR) {
        bool is_to_mask = cast->op == OP_TRUNC && cast->type->element->bits == 1;
        if (is_to_mask && source->type->size == 16 && !has_unusual_lanes(function, cast->type))
            return PRICE_FREE;
        return is_to_mask || cast->type->count == 1 || cast->op >= OP_PTRTOINT ? PRICE_UNKNOWN
                                                                               : PRICE_PAID;
    }
    switch (cast->op) {
    case OP_TRUNC:
        return PRICE_FREE;
    case OP_ZEXT:
        return free_if((from > 16 && from <= 32 && to > 32) ||
                       (extends_load && (from == 1 || fills_register(from))));
    case OP_SEXT:
        return free_if(extends_load && fills_register(from));
    case OP_ADDRSPACECAST:
        return free_if(source->type->address_space < 256 && cast->type->address_space < 256);
    default:
        return PRICE_PAID;
    }
}

/* The first lane of a register is the scalar itself, for a float or for what is being loaded. */
static Price price_x86_lane(const IrFunction *function, const IrValue *access)
{
    const IrValue *vector = ir_operand(access, 0),
                  *index = ir_operand(access, access->operands.len - 1);
    const IrType *lane = vector->type->element;
    bool is_at_hand = lane->kind == IR_TYPE_FLOAT;
    if (access->op == OP_INSERTELEMENT)
        is_at_hand =
            ir_is_undefined(vector) && (is_at_hand || ir_is_op(ir_operand(access, 1), OP_LOAD));
    if (has_unusual_lanes(function, vector->type))
        return PRICE_UNKNOWN;
    return free_if(is_at_hand && index->kind == IR_INTEGER &&
                   index->integer * lane->size % vector_register_bytes(function) == 0);
}

/* Whether a shuffle takes lanes of that operand alone, and leaves each in its place. */
static bool keeps_lanes(const IrValue *shuffle, uint64_t operand)
{
    const IrValue *mask = ir_operand(shuffle, 2);
    uint64_t count = ir_operand(shuffle, 0)->type->count;
    for (size_t i = 0; i < mask->operands.len; i++) {
        const IrValue *lane = mask->operands.items[i];
        if (!ir_is_undefined(lane) && (!ir_is_integer(lane, operand * count + i) || i >= count))
            return false;
    }
    return mask->kind == IR_AGGREGATE ||
           (operand == 0 && mask->kind == IR_ZEROS && mask->type->count == 1);
}

/* Moving whole registers is free, and from SSE3 on a load may fill all lanes. */
static Price price_shuffle(Target target, const IrFunction *function, const IrValue *shuffle)
{
    const IrValue *source = ir_operand(shuffle, 0), *mask = ir_operand(shuffle, 2);
    bool keeps_length = source->type == shuffle->type;
    if (keeps_length && (keeps_lanes(shuffle, 0) || keeps_lanes(shuffle, 1)))
        return PRICE_FREE;
    if (!keeps_length && (target.kind != TARGET_X86_64 || keeps_lanes(shuffle, 1)))
        return PRICE_UNKNOWN;
    if (keeps_lanes(shuffle, 0))
        return PRICE_FREE;
    bool may_load_lanes =
        ir_is_op(source, OP_LOAD) && ir_is_zero(mask) && processor_has(function, STR("+sse3"));
    return may_load_lanes || ir_is_undefined(mask) ||
                   MAX_OF(source->type->size, shuffle->type->size) > vector_register_bytes(function)
               ? PRICE_UNKNOWN
               : PRICE_PAID;
}

Price target_price(Target target, const IrCode *code, const IrFunction *function,
                   const IrValue *instruction)
{
    IrTypeKind operand = ir_operand(instruction, 0)->type->kind;
    bool is_x86 = target.kind == TARGET_X86_64;
    if (op_is_cast(instruction->op)) {
        if (operand == IR_TYPE_OTHER)
            return PRICE_UNKNOWN;
        if (is_free_on_any_target(code, instruction))
            return PRICE_FREE;
        return is_x86 ? price_x86_cast(function, instruction) : PRICE_PAID;
    }
    if (operand != IR_TYPE_VECTOR)
        return PRICE_UNKNOWN;
    if (instruction->op == OP_SHUFFLEVECTOR)
        return price_shuffle(target, function, instruction);
    return is_x86 ? price_x86_lane(function, instruction) : PRICE_PAID;
}

bool target_folds_address(Target target, const IrValue *base, IrOffset offset)
{
    const IrGlobal *global = base->kind == IR_ADDRESS && base->offset == 0 ? base->global : NULL;
    uint64_t scale = offset.variable_stride;
    int64_t displacement = (int64_t)offset.constant;
    if (offset.variable_count > 1)
        return false;
    if (target.kind != TARGET_X86_64)
        return !global && displacement == 0 && scale <= 1;
    if (displacement < INT32_MIN || displacement > INT32_MAX)
        return false;
    bool is_scale = scale <= 2 || scale == 4 || scale == 8;
    if (!global)
        return is_scale;
    /* With the global as the displacement, the index may serve as the base too. */
    enum { MOST_BYTES_PAST_GLOBAL = 16 << 20 };
    if (!global->is_in_same_image || displacement >= MOST_BYTES_PAST_GLOBAL ||
        (target.is_position_independent && (displacement != 0 || scale > 1)))
        return false;
    return is_scale || scale == 3 || scale == 5 || scale == 9;
}

Price target_price_float_library(Target target, const IrFunction *function, const IrType *type)
{
    if (target.kind != TARGET_X86_64)
        return PRICE_FREE;
    if (type->kind == IR_TYPE_FLOAT)
        return free_if(type->bits != 128 && !type->is_exotic &&
                       !processor_uses_soft_float(function));
    if (type->kind != IR_TYPE_VECTOR)
        return free_if(fills_register(type->bits));
    if (has_unusual_lanes(function, type))
        return PRICE_UNKNOWN;
    return free_if(type->size >= 16 && type->size <= vector_register_bytes(function) &&
                   type->size * 8 == type->count * type->element->bits &&
                   fills_register(type->element->bits));
}

/* A few targets can be told apart by testing a bit of a mask for each. */
static bool suits_bit_tests(const IrValue *choice, IrUnsigned span)
{
    enum { MOST_TARGETS = 3, MASK_BITS = 64 };
    static const size_t least_cases[MOST_TARGETS] = {3, 5, 6};
    const IrBlock *targets[MOST_TARGETS];
    size_t count = 0, cases = choice->targets.len - 1;
    for (size_t i = 1; i <= cases; i++) {
        size_t known = 0;
        while (known < count && targets[known] != choice->targets.items[i])
            known++;
        if (known == MOST_TARGETS)
            return false;
        targets[known] = choice->targets.items[i];
        count = MAX_OF(count, known + 1);
    }
    return span < MASK_BITS && count > 0 && cases >= least_cases[count - 1];
}

/* From the least case to the greatest. */
static IrUnsigned span_of_cases(const IrValue *choice)
{
    IrSigned least = 0, most = 0;
    for (size_t i = 1; i < choice->operands.len; i++) {
        const IrValue *label = ir_operand(choice, i);
        IrSigned value = label->kind == IR_INTEGER ? ir_signed(label) : 0;
        least = i == 1 ? value : MIN_OF(least, value);
        most = i == 1 ? value : MAX_OF(most, value);
    }
    return (IrUnsigned)most - (IrUnsigned)least;
}

SwitchPlan target_plan_switch(Target target, const IrValue *choice, unsigned traits)
{
    enum { LEAST_TABLE_CASES = 4, LEAST_DENSITY = 10, LEAST_DENSITY_FOR_SIZE = 40 };
    size_t cases = choice->targets.len - 1;
    IrUnsigned span = span_of_cases(choice);
    if (target.kind != TARGET_X86_64)
        return (SwitchPlan){.tests = cases};
    if (suits_bit_tests(choice, span))
        return (SwitchPlan){.tests = 1};
    unsigned percent = traits & IR_OPTIMIZE_SIZE ? LEAST_DENSITY_FOR_SIZE : LEAST_DENSITY;
    if (traits & IR_NO_JUMP_TABLES || cases < LEAST_TABLE_CASES || span >= cases * 100 / percent)
        return (SwitchPlan){.tests = cases};
    return (SwitchPlan){.table_entries = (uint64_t)span + 1};
}
