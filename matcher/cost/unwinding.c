#include "matcher/cost/unwinding.h"

#include "matcher/cost/intrinsics.h"
#include "matcher/ir/constants.h"
#include "matcher/ir/edit.h"

typedef struct {
    IrCode *code;
    IrBody *caller;
    const IrBlock *origin; /* The invoke's. */
    IrBlock *pad;
    IrBlock *handler; /* The rest of the pad's block, once a `resume` needs it. */
} Redirection;

static IrValue *incoming_or_poison(IrCode *code, const IrValue *phi, const IrBlock *from)
{
    IrValue *value = ir_incoming(phi, from);
    return value ? value : ir_poison(code, phi->type);
}

void unwinding_add_edge_like(IrCode *code, IrBlock *block, const IrBlock *model, IrBlock *from)
{
    for (IrValue *phi = block->first; phi->op == OP_PHI; phi = phi->next)
        ir_add_incoming(code, phi, incoming_or_poison(code, phi, model), from);
}

static bool may_throw(const IrValue *instruction)
{
    return instruction->op == OP_CALL && !(ir_call_traits(instruction) & IR_NO_UNWIND) &&
           intrinsic_of(ir_callee(instruction)).name.len == 0;
}

static void make_invoke(Redirection *redirection, IrBlockList *inlined, IrValue *call)
{
    IrCode *code = redirection->code;
    IrBlock *rest = ir_split_block(code, redirection->caller, inlined, call->next);
    call->op = OP_INVOKE;
    vec_push(code->arena, &call->targets, rest);
    vec_push(code->arena, &call->targets, redirection->pad);
    unwinding_add_edge_like(code, redirection->pad, redirection->origin, call->block);
}

/* A `resume` must skip the landingpad. So the code after it becomes a block of its own, with a phi
 * for each value before it, in the same order. */
static void split_off_handler(Redirection *redirection)
{
    IrCode *code = redirection->code;
    IrBody *caller = redirection->caller;
    IrBlock *pad = redirection->pad;
    IrValue *start = ir_first_after_phis(pad)->next;
    redirection->handler = ir_split_block(code, caller, &caller->blocks, start);
    ir_each_instruction (old, pad) {
        IrValue *same = ir_copy_instruction(code, caller, old);
        IrValue *phi = ir_new_instruction(code, caller, OP_PHI, old->type);
        ir_add_incoming(code, phi, same, pad);
        ir_insert(redirection->handler, start, phi);
        ir_insert(pad, old, same);
        ir_replace(code, old, phi);
    }
    ir_add_jump(code, caller, pad, redirection->handler);
}

static void redirect_resume(Redirection *redirection, IrValue *resume)
{
    IrCode *code = redirection->code;
    IrBlock *block = resume->block;
    if (!redirection->handler)
        split_off_handler(redirection);
    IrValue *outer = redirection->pad->first, *phi = redirection->handler->first;
    for (; outer->op == OP_PHI; outer = outer->next, phi = phi->next)
        ir_add_incoming(code, phi, incoming_or_poison(code, outer, redirection->origin), block);
    ir_add_incoming(code, phi, ir_operand(resume, 0), block);
    ir_remove(resume);
    ir_add_jump(code, redirection->caller, block, redirection->handler);
}

void unwinding_redirect(IrCode *code, IrBody *caller, const IrValue *invoke, IrBlockList *inlined)
{
    Redirection redirection = {code, caller, invoke->block, invoke->targets.items[1]};
    bool has_landing_pad = ir_first_after_phis(redirection.pad)->op == OP_LANDINGPAD;
    ir_each_block (block, inlined) {
        IrValue *instruction = block->first;
        while (instruction->next && !may_throw(instruction))
            instruction = instruction->next;
        if (instruction->op == OP_CALL)
            make_invoke(&redirection, inlined, instruction);
        else if (instruction->op == OP_RESUME && has_landing_pad)
            redirect_resume(&redirection, instruction);
    }
    ir_remove_edge(code, invoke->block, redirection.pad);
}
