#include "matcher/cost/inliner.h"
#include "matcher/cost/unwinding.h"
#include "matcher/ir/constants.h"
#include "matcher/ir/edit.h"

/* Whether a cast that changes no bit leads from one type to the other. */
static bool is_same_bits(const IrType *from, const IrType *to)
{
    bool is_pointer_and_float = (from->kind == IR_TYPE_POINTER && to->kind != IR_TYPE_INTEGER) ||
                                (to->kind == IR_TYPE_POINTER && from->kind != IR_TYPE_INTEGER);
    return from == to || (from->bits > 0 && from->bits == to->bits && !is_pointer_and_float);
}

static bool can_take_call(const IrGlobal *target, const IrValue *call)
{
    const IrType *type = target->type;
    size_t count = ir_argument_count(call);
    if (!is_same_bits(type->element, call->type) ||
        (type->is_variadic ? count < type->members.len : count != type->members.len))
        return false;
    for (size_t i = 0; i < type->members.len; i++) {
        if (!is_same_bits(ir_operand(call, i)->type, type->members.items[i]) ||
            !target->parameters.items[i].copied_type != !call->call->arguments.items[i].copied_type)
            return false;
    }
    return true;
}

static IrValue *converted(IrCode *code, IrBody *caller, IrValue *value, const IrType *type,
                          IrValue *before)
{
    if (value->type == type)
        return value;
    IrOp op = type->kind == IR_TYPE_POINTER          ? OP_INTTOPTR
              : value->type->kind == IR_TYPE_POINTER ? OP_PTRTOINT
                                                     : OP_BITCAST;
    IrValue *cast = ir_new_instruction(code, caller, op, type);
    vec_push(code->arena, &cast->operands, value);
    ir_insert(before->block, before, cast);
    return cast;
}

/* Puts a copy of the call in a new block before `merge`, where it goes on. */
static IrValue *add_version(IrCode *code, IrBody *caller, const IrValue *call, IrBlock *merge)
{
    IrBlock *block = ir_new_block(code, caller);
    IrValue *version = ir_copy_instruction(code, caller, call);
    ir_insert_block(&caller->blocks, merge, block);
    ir_insert(block, NULL, version);
    if (call->op == OP_INVOKE) {
        version->targets.items[0] = merge;
        unwinding_add_edge_like(code, call->targets.items[1], call->block, block);
    } else {
        ir_add_jump(code, caller, block, merge);
    }
    return version;
}

static IrValue *add_test(IrCode *code, IrBody *caller, IrValue *call, IrValue *direct,
                         const IrValue *indirect)
{
    size_t callee = ir_argument_count(call);
    IrValue *test = ir_new_instruction(code, caller, OP_ICMP, ir_integer_type(&code->types, 1));
    test->flags = IR_IF_EQUAL;
    vec_push(code->arena, &test->operands, ir_operand(indirect, callee));
    vec_push(code->arena, &test->operands, ir_operand(direct, callee));
    ir_insert(call->block, NULL, test);
    IrValue *branch = ir_new_instruction(code, caller, OP_BR, NULL);
    vec_push(code->arena, &branch->operands, test);
    vec_push(code->arena, &branch->targets, direct->block);
    vec_push(code->arena, &branch->targets, indirect->block);
    ir_insert(call->block, NULL, branch);
    return test;
}

IrValue *inliner_promote(CostModel *model, IrBody *caller, IrValue **indirect, IrGlobal *target)
{
    IrCode *code = model->code;
    IrValue *call = *indirect;
    if (call->op == OP_CALLBR || !can_take_call(target, call))
        return NULL;
    if (call->op == OP_INVOKE)
        ir_add_jump(code, caller, call->block, call->targets.items[0]);
    IrBlock *merge = ir_split_block(code, caller, &caller->blocks, call->next);
    IrValue *direct = add_version(code, caller, call, merge);
    *indirect = add_version(code, caller, call, merge);
    if (call->op == OP_INVOKE)
        ir_remove_edge(code, call->block, call->targets.items[1]);
    *vec_last(&direct->operands) = ir_address(code, (*vec_last(&call->operands))->type, target, 0);
    direct->operand_type = target->type;
    direct->type = target->type->element;
    for (size_t i = 0; i < target->type->members.len; i++)
        direct->operands.items[i] =
            converted(code, caller, ir_operand(call, i), target->type->members.items[i], direct);
    cost_model_count_uses(model, direct, 1);
    cost_model_count_uses(model, add_test(code, caller, call, direct, *indirect), 1);

    IrValue *phi = ir_new_instruction(code, caller, OP_PHI, call->type);
    ir_add_incoming(code, phi, *indirect, (*indirect)->block);
    ir_add_incoming(code, phi,
                    call->op == OP_CALL ? converted(code, caller, direct, call->type, direct->next)
                                        : direct,
                    direct->block);
    if (call->type->kind != IR_TYPE_VOID)
        ir_insert(merge, merge->first, phi);
    ir_replace(code, call, phi);
    return direct;
}
