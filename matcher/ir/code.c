#include "matcher/ir/code.h"

#include "matcher/ir/constants.h"

IrGlobal *ir_function_for_call(const IrValue *call, const IrValue *callee)
{
    if (callee->kind != IR_ADDRESS || !callee->global || callee->offset != 0)
        return NULL;
    IrGlobal *global = callee->global;
    /* An intrinsic needs no declaration, and then has no type. */
    return !global->type || (global->function && global->type == call->operand_type) ? global
                                                                                     : NULL;
}

IrGlobal *ir_callee(const IrValue *value)
{
    if (!ir_is_call(value))
        return NULL;
    return ir_function_for_call(value, ir_operand(value, ir_argument_count(value)));
}

bool ir_has_operand_in_doubt(const IrValue *user)
{
    for (size_t i = 0; i < user->operands.len; i++) {
        if (ir_operand(user, i)->flags & IR_IN_DOUBT)
            return true;
    }
    return false;
}

unsigned ir_call_traits(const IrValue *call)
{
    const IrGlobal *callee = ir_callee(call);
    return call->call->traits | (callee ? callee->traits : 0);
}

IrParameter ir_call_argument(const IrValue *call, size_t index)
{
    const IrGlobal *callee = ir_callee(call);
    IrParameter both = call->call->arguments.items[index];
    if (callee && index < callee->parameters.len) {
        const IrParameter *declared = &callee->parameters.items[index];
        both.is_not_null |= declared->is_not_null;
        both.has_no_alias |= declared->has_no_alias;
        both.copied_type = both.copied_type ? both.copied_type : declared->copied_type;
    }
    return both;
}

IrValue *const *ir_operands(const IrValue *user)
{
    vec_each (operand, &user->operands)
        *operand = ir_current(*operand);
    return user->operands.items;
}

IrBlock *ir_taken_target(const IrValue *end, const IrValue *condition)
{
    if (!condition || condition->kind != IR_INTEGER)
        return NULL;
    if (end->op == OP_BR)
        return end->targets.items[condition->integer == 0];
    if (end->op != OP_SWITCH)
        return NULL;
    size_t index = end->operands.len - 1;
    while (index > 0 && end->operands.items[index] != condition)
        index--;
    return end->targets.items[index];
}

IrOffset ir_offset(const IrType *stepped, IrValue *const *operands, size_t count)
{
    IrOffset offset = {0};
    const IrType *type = stepped;
    for (size_t i = 1; i < count; i++) {
        const IrValue *index = operands[i];
        bool is_integer = index->kind == IR_INTEGER;
        bool is_field = i > 1 && type->kind == IR_TYPE_STRUCT;
        uint64_t steps = is_integer ? (uint64_t)ir_signed(index) : 0;
        const IrType *inner = i > 1 ? ir_type_member(type, steps) : type;
        if (!inner || !inner->is_sized || index->type->kind != IR_TYPE_INTEGER)
            return offset;
        offset.constant += is_field ? type->member_offsets[steps] : steps * inner->size;
        if (!is_integer) {
            offset.variable_count++;
            offset.variable_stride = inner->size;
        }
        type = inner;
    }
    offset.constant = (uint64_t)ir_sign_extend(
        offset.constant & ir_all_ones(operands[0]->type->bits), operands[0]->type->bits);
    offset.is_known = operands[0]->type->kind == IR_TYPE_POINTER;
    return offset;
}
