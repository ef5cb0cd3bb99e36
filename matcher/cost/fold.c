#include "matcher/cost/fold.h"

#include "matcher/cost/facts.h"

#include <math.h>

static IrValue *opaque(IrCode *code, const IrType *type)
{
    return ir_opaque(code, type, (Str){0});
}

static IrValue *fold_division(IrCode *code, IrOp op, const IrValue *left, const IrValue *right)
{
    const IrType *type = left->type;
    bool is_signed = op == OP_SDIV || op == OP_SREM;
    bool is_least = left->integer == (ir_all_ones(type->bits) >> 1) + 1;
    if (right->integer == 0 || (is_signed && is_least && ir_signed(right) == -1 && type->bits > 1))
        return ir_poison(code, type);
    if (!is_signed)
        return ir_integer(code, type,
                          op == OP_UDIV ? left->integer / right->integer
                                        : left->integer % right->integer);
    IrSigned a = ir_signed(left), b = ir_signed(right);
    return ir_integer(code, type, (IrUnsigned)(op == OP_SDIV ? a / b : a % b));
}

static IrValue *fold_integers(IrCode *code, IrOp op, const IrValue *left, const IrValue *right)
{
    const IrType *type = left->type;
    IrUnsigned a = left->integer, b = right->integer;
    if (op_is_shift(op) && b >= type->bits)
        return ir_poison(code, type);
    switch (op) {
    case OP_ADD:
        return ir_integer(code, type, a + b);
    case OP_SUB:
        return ir_integer(code, type, a - b);
    case OP_MUL:
        return ir_integer(code, type, a * b);
    case OP_SHL:
        return ir_integer(code, type, a << b);
    case OP_LSHR:
        return ir_integer(code, type, a >> b);
    case OP_ASHR:
        return ir_integer(code, type, (IrUnsigned)(ir_signed(left) >> b));
    case OP_AND:
        return ir_integer(code, type, a & b);
    case OP_OR:
        return ir_integer(code, type, a | b);
    case OP_XOR:
        return ir_integer(code, type, a ^ b);
    default:
        return fold_division(code, op, left, right);
    }
}

static double compute_reals(IrOp op, double a, double b)
{
    switch (op) {
    case OP_FADD:
        return a + b;
    case OP_FSUB:
        return a - b;
    case OP_FMUL:
        return a * b;
    case OP_FDIV:
        return a / b;
    default:
        return fmod(a, b);
    }
}

/* An undefined operand is taken for whichever value gives the simplest result. */
static IrValue *fold_undefined(IrCode *code, IrOp op, const IrValue *left, const IrValue *right)
{
    const IrType *type = left->type;
    if (left->kind == IR_POISON || right->kind == IR_POISON ||
        (right->kind == IR_UNDEF && (op_is_shift(op) || op_is_division(op))))
        return ir_poison(code, type);
    if (op_is_division(op) && ir_is_zero(right))
        return ir_poison(code, type);
    bool is_identity = op_is_shift(op)
                           ? ir_is_zero(right)
                           : (op == OP_UDIV || op == OP_SDIV) && ir_is_integer(right, 1);
    bool are_both = left->kind == right->kind;
    if (are_both && op == OP_XOR)
        return ir_zero(code, type);
    const IrValue *other = left->kind == IR_UNDEF ? right : left;
    if (are_both || is_identity || op == OP_ADD || op == OP_SUB || op == OP_XOR ||
        (op == OP_MUL && other->kind == IR_INTEGER && other->integer & 1))
        return ir_undef(code, type);
    if (op_is_float_binary(op))
        return ir_real(code, type, NAN);
    return op == OP_OR ? ir_integer(code, type, ~(IrUnsigned)0) : ir_zero(code, type);
}

/* Of the operations on the address of a global, LLVM has constant expressions for three. */
static bool has_constant_form(IrOp op)
{
    return op == OP_ADD || op == OP_SUB || op == OP_XOR;
}

static IrValue *fold_addresses(IrCode *code, IrOp op, const IrValue *left, const IrValue *right)
{
    bool is_same_global = left->kind == right->kind && left->global == right->global;
    if (op == OP_SUB && is_same_global)
        return ir_integer(code, left->type, (IrUnsigned)((IrSigned)left->offset - right->offset));
    return has_constant_form(op) ? opaque(code, left->type) : NULL;
}

IrValue *fold_binary(IrCode *code, IrOp op, IrValue *left, IrValue *right)
{
    if (left->type->kind == IR_TYPE_VECTOR && ir_is_constant(left) && ir_is_constant(right))
        return fold_operation(code, op, left->type, left, right);
    if (ir_is_undefined(left) || ir_is_undefined(right))
        return fold_undefined(code, op, left, right);
    if (left->kind == IR_ADDRESS || right->kind == IR_ADDRESS)
        return fold_addresses(code, op, left, right);
    if (left->kind == IR_INTEGER && right->kind == IR_INTEGER && left->type == right->type)
        return fold_integers(code, op, left, right);
    if (left->kind == IR_REAL && right->kind == IR_REAL)
        return ir_real(code, left->type, compute_reals(op, left->real, right->real));
    return op_is_float_binary(op) || has_constant_form(op) ? opaque(code, left->type) : NULL;
}

static bool has_own_address(const IrGlobal *global)
{
    return !global->is_interposable && !global->may_be_merged &&
           (global->function || (global->type && global->type->size > 0));
}

/* LLVM looks through an alias, and asks how an address outside its object came about. */
static bool is_hard_to_place(const IrValue *value)
{
    const IrGlobal *global = value->kind == IR_ADDRESS ? value->global : NULL;
    return global && (global->is_alias || value->offset < 0 ||
                      (global->type && global->type->size > 0 &&
                       (uint64_t)value->offset > global->type->size));
}

static bool is_never_null(const IrValue *value)
{
    return value->kind == IR_ADDRESS && value->global && !value->global->may_be_null;
}

/* The outcomes that are possible. One of the two may be another kind of constant. */
static unsigned compare_addresses(const IrValue *left, const IrValue *right, bool is_signed)
{
    if (ir_is_zero(right) && is_never_null(left))
        return IR_IF_GREATER;
    if (ir_is_zero(left) && is_never_null(right))
        return IR_IF_LESS;
    if (left->kind != right->kind)
        return IR_IF_ORDERED;
    if (left->global == right->global)
        return is_signed ? OUTCOME_OF(left->offset, right->offset)
                         : OUTCOME_OF((uint64_t)left->offset, (uint64_t)right->offset);
    bool are_distinct = left->global && right->global && left->offset == 0 && right->offset == 0 &&
                        has_own_address(left->global) && has_own_address(right->global);
    return are_distinct ? IR_IF_UNEQUAL : IR_IF_ORDERED;
}

IrValue *fold_comparison(IrCode *code, const IrType *type, unsigned predicate, IrValue *left,
                         IrValue *right)
{
    if (left->kind == IR_POISON || right->kind == IR_POISON)
        return ir_poison(code, type);
    bool has_undef = left->kind == IR_UNDEF || right->kind == IR_UNDEF;
    bool is_real = left->type->kind == IR_TYPE_FLOAT;
    if (has_undef && !is_real && (predicate_is_equality(predicate) || left == right))
        return ir_undef(code, type);
    if (is_hard_to_place(left) || is_hard_to_place(right))
        return opaque(code, type);
    unsigned outcomes;
    if (has_undef)
        outcomes = is_real ? IR_IF_UNORDERED : IR_IF_EQUAL;
    else if (left->kind == IR_INTEGER && right->kind == IR_INTEGER)
        outcomes = predicate & IR_SIGNED ? OUTCOME_OF(ir_signed(left), ir_signed(right))
                                         : OUTCOME_OF(left->integer, right->integer);
    else if (left->kind == IR_REAL && right->kind == IR_REAL)
        outcomes = isunordered(left->real, right->real) ? IR_IF_UNORDERED
                                                        : OUTCOME_OF(left->real, right->real);
    else if (left->kind == IR_ADDRESS || right->kind == IR_ADDRESS)
        outcomes = compare_addresses(left, right, predicate & IR_SIGNED);
    else
        return opaque(code, type);
    return decide_comparison(code, predicate, outcomes);
}

IrValue *decide_comparison(IrCode *code, unsigned predicate, unsigned outcomes)
{
    unsigned holding = outcomes & predicate;
    return holding == 0 || holding == outcomes ? ir_boolean(code, holding != 0) : NULL;
}

static IrValue *real_to_integer(IrCode *code, const IrType *type, double real, bool is_signed)
{
    double whole = trunc(real),
           limit = ldexp(1, (int)MIN_OF(type->bits, IR_MAX_INTEGER_BITS) - is_signed);
    if (!(whole >= (is_signed ? -limit : 0) && whole < limit))
        return ir_poison(code, type);
    return ir_integer(code, type, is_signed ? (IrUnsigned)(IrSigned)whole : (IrUnsigned)whole);
}

typedef union {
    float real;
    uint32_t bits;
} FloatBits;

typedef union {
    double real;
    uint64_t bits;
} DoubleBits;

IrValue *fold_bitcast(IrCode *code, const IrType *type, IrValue *value)
{
    bool is_float = type->bits == 32;
    if (value->type == type)
        return value;
    if (ir_is_zero(value))
        return ir_zero(code, type);
    if (value->type->kind == IR_TYPE_VECTOR || type->kind == IR_TYPE_VECTOR)
        return fold_vector_bitcast(code, type, value);
    if (value->kind == IR_REAL && ir_is_float_or_double(value->type))
        return ir_integer(code, type,
                          is_float ? (FloatBits){(float)value->real}.bits
                                   : (DoubleBits){value->real}.bits);
    if (value->kind == IR_INTEGER && ir_is_float_or_double(type))
        return ir_real(code, type,
                       is_float ? (FloatBits){.bits = (uint32_t)value->integer}.real
                                : (DoubleBits){.bits = (uint64_t)value->integer}.real);
    return opaque(code, type);
}

static IrValue *fold_cast(IrCode *code, IrOp op, const IrType *type, IrValue *value)
{
    if (value->kind == IR_POISON)
        return ir_poison(code, type);
    if (value->kind == IR_UNDEF)
        return op == OP_ZEXT || op == OP_SEXT || op == OP_UITOFP || op == OP_SITOFP
                   ? ir_zero(code, type)
                   : ir_undef(code, type);
    if (op == OP_BITCAST)
        return fold_bitcast(code, type, value);
    if (op >= OP_PTRTOINT)
        return ir_convert_address(code, value, type);
    if (value->kind == IR_REAL)
        return op == OP_FPTOSI || op == OP_FPTOUI
                   ? real_to_integer(code, type, value->real, op == OP_FPTOSI)
                   : ir_real(code, type, value->real);
    if (value->kind != IR_INTEGER)
        return value->kind == IR_ADDRESS && op != OP_TRUNC ? NULL : opaque(code, type);
    if (op == OP_SITOFP || op == OP_UITOFP)
        return ir_real(code, type,
                       op == OP_SITOFP ? (double)ir_signed(value) : (double)value->integer);
    return ir_integer(code, type, op == OP_SEXT ? (IrUnsigned)ir_signed(value) : value->integer);
}

static IrValue *fold_element_address(IrCode *code, const IrValue *address, IrValue *const *operands)
{
    IrValue *base = operands[0];
    IrOffset offset = ir_offset(address->operand_type, operands, address->operands.len);
    bool moves = false;
    for (size_t i = 1; i < address->operands.len; i++)
        moves |= !ir_is_zero(operands[i]) && !ir_is_undefined(operands[i]);
    if (base->type == address->type && (!moves || ir_is_undefined(base)))
        return base;
    if (base->kind != IR_ADDRESS || !offset.is_known || offset.variable_count > 0)
        return opaque(code, address->type);
    return ir_address(code, address->type, base->global,
                      (int64_t)((uint64_t)base->offset + offset.constant));
}

static IrValue *fold_insertion(IrCode *code, IrValue *aggregate, IrValue *inserted,
                               IrValue *const *indices, size_t count)
{
    if (count == 0)
        return inserted;
    const IrType *type = aggregate->type;
    uint64_t length = type->kind == IR_TYPE_STRUCT ? type->members.len : type->count;
    if (length > IR_MAX_LANES || indices[0]->kind != IR_INTEGER)
        return opaque(code, type);
    IrValues elements = {0};
    for (uint64_t i = 0; i < length; i++) {
        IrValue *element = ir_element(code, aggregate, i);
        if (i == indices[0]->integer)
            element = fold_insertion(code, element, inserted, indices + 1, count - 1);
        vec_push(code->arena, &elements, element);
    }
    return ir_aggregate(code, type, elements);
}

static IrValue *fold_extraction(IrCode *code, const IrValue *extraction, IrValue *const *operands)
{
    IrValue *value = operands[0];
    for (size_t i = 1; i < extraction->operands.len; i++) {
        if (operands[i]->kind != IR_INTEGER)
            return opaque(code, extraction->type);
        value = ir_element(code, value, (uint64_t)operands[i]->integer);
    }
    return value;
}

static bool works_by_lanes(const IrValue *instruction)
{
    IrOp op = instruction->op;
    return op_is_binary(op) || (op_is_cast(op) && op != OP_BITCAST) || op == OP_ICMP ||
           op == OP_FCMP || op == OP_FNEG || op == OP_SELECT || op == OP_CALL;
}

static IrValue *fold_select(IrCode *code, IrValue *const *operands)
{
    const IrValue *condition = operands[0];
    if (condition->kind == IR_POISON)
        return ir_poison(code, operands[1]->type);
    if (condition->kind == IR_UNDEF)
        return operands[ir_is_undefined(operands[1]) ? 1 : 2];
    return condition->kind == IR_INTEGER ? operands[condition->integer ? 1 : 2]
                                         : opaque(code, operands[1]->type);
}

IrValue *fold_instruction(IrCode *code, const IrValue *instruction, IrValue *const *operands)
{
    IrOp op = instruction->op;
    const IrType *type = instruction->type;
    size_t count = instruction->operands.len;
    for (size_t i = 0; i < count; i++) {
        if (!ir_is_constant(operands[i]))
            return NULL;
    }
    if (type->kind == IR_TYPE_VECTOR && works_by_lanes(instruction))
        return fold_lanes(code, instruction, operands);
    if (op_is_binary(op))
        return fold_binary(code, op, operands[0], operands[1]);
    if (op_is_cast(op))
        return fold_cast(code, op, type, operands[0]);
    switch (op) {
    case OP_ICMP:
    case OP_FCMP:
        return fold_comparison(code, type, instruction->flags, operands[0], operands[1]);
    case OP_FNEG:
        if (ir_is_undefined(operands[0]))
            return operands[0];
        return operands[0]->kind == IR_REAL ? ir_real(code, type, -operands[0]->real)
                                            : opaque(code, type);
    case OP_SELECT:
        return fold_select(code, operands);
    case OP_FREEZE:
        return ir_is_undefined(operands[0]) ? NULL : operands[0];
    case OP_GETELEMENTPTR:
        return fold_element_address(code, instruction, operands);
    case OP_EXTRACTVALUE:
    case OP_EXTRACTELEMENT:
        return fold_extraction(code, instruction, operands);
    case OP_INSERTVALUE:
    case OP_INSERTELEMENT:
        return fold_insertion(code, operands[0], operands[1], operands + 2, count - 2);
    case OP_SHUFFLEVECTOR:
        return fold_shuffle(code, type, operands);
    case OP_CALL:
        return fold_intrinsic(code, instruction, operands);
    default:
        return NULL;
    }
}

IrValue *fold_operation(IrCode *code, IrOp op, const IrType *type, IrValue *first, IrValue *second)
{
    IrValue *operands[] = {first, second};
    IrValue instruction = {IR_INSTRUCTION, op, .type = type,
                           .operands = {operands, second ? 2 : 1}};
    return fold_instruction(code, &instruction, operands);
}
