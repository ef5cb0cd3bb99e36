#include "matcher/ir/edit.h"

#include "matcher/ir/constants.h"

IrValue *ir_new_instruction(IrCode *code, IrBody *body, IrOp op, const IrType *type)
{
    IrValue *instruction = NEW(code->arena, IrValue);
    instruction->kind = IR_INSTRUCTION;
    instruction->op = op;
    instruction->type = type ? type : ir_type(&code->types, (IrType){IR_TYPE_VOID});
    instruction->number = body->value_count++;
    if (op_is_call(op))
        instruction->call = NEW(code->arena, IrCallSite);
    return instruction;
}

IrBlock *ir_new_block(IrCode *code, IrBody *body)
{
    IrBlock *block = NEW(code->arena, IrBlock);
    block->number = body->block_count++;
    return block;
}

/* Gives the list a copy of its items, with no room to spare. */
#define unshare(arena, list)                                                              \
    do {                                                                                  \
        size_t bytes = (list)->len * sizeof *(list)->items;                               \
        (list)->items =                                                                   \
            bytes ? memcpy(arena_alloc_raw((arena), bytes), (list)->items, bytes) : NULL; \
        (list)->cap = (list)->len;                                                        \
    } while (0)

static void unshare_call(Arena *arena, IrCallSite *call)
{
    unshare(arena, &call->arguments);
    unshare(arena, &call->promoted);
}

IrValue *ir_copy_instruction(IrCode *code, IrBody *body, const IrValue *original)
{
    IrValue *copy = ir_new_instruction(code, body, original->op, original->type);
    copy->flags = original->flags;
    copy->operand_type = original->operand_type;
    copy->range = original->range;
    copy->operands = original->operands;
    copy->targets = original->targets;
    unshare(code->arena, &copy->operands);
    unshare(code->arena, &copy->targets);
    if (copy->call) {
        *copy->call = *original->call;
        unshare_call(code->arena, copy->call);
    }
    return copy;
}

void ir_insert(IrBlock *block, IrValue *before, IrValue *instruction)
{
    block->size++;
    instruction->block = block;
    instruction->next = before;
    instruction->previous = before ? before->previous : block->last;
    *(instruction->previous ? &instruction->previous->next : &block->first) = instruction;
    *(before ? &before->previous : &block->last) = instruction;
}

void ir_remove(IrValue *instruction)
{
    IrBlock *block = instruction->block;
    *(instruction->previous ? &instruction->previous->next : &block->first) = instruction->next;
    *(instruction->next ? &instruction->next->previous : &block->last) = instruction->previous;
    instruction->block = NULL;
    block->size--;
}

void ir_replace(IrCode *code, IrValue *instruction, IrValue *value)
{
    /* In code that nothing reaches, an instruction may be defined by itself. */
    value = ir_current(value);
    instruction->replacement = value == instruction ? ir_poison(code, value->type) : value;
    ir_remove(instruction);
}

void ir_insert_block(IrBlockList *list, IrBlock *before, IrBlock *block)
{
    block->next = before;
    block->previous = before ? before->previous : list->last;
    *(block->previous ? &block->previous->next : &list->first) = block;
    *(before ? &before->previous : &list->last) = block;
}

void ir_remove_block(IrBlockList *list, IrBlock *block)
{
    *(block->previous ? &block->previous->next : &list->first) = block->next;
    *(block->next ? &block->next->previous : &list->last) = block->previous;
}

void ir_count_edges(const IrBlockList *list)
{
    ir_each_block (block, list)
        block->edges = 0;
    ir_each_block (block, list) {
        vec_each (target, &block->last->targets) {
            (*target)->edges++;
            (*target)->entered_by = block->last;
        }
    }
}

void ir_add_jump(IrCode *code, IrBody *body, IrBlock *block, IrBlock *target)
{
    IrValue *jump = ir_new_instruction(code, body, OP_BR, NULL);
    vec_push(code->arena, &jump->targets, target);
    ir_insert(block, NULL, jump);
}

void ir_add_incoming(IrCode *code, IrValue *phi, IrValue *value, IrBlock *from)
{
    vec_push(code->arena, &phi->operands, value);
    vec_push(code->arena, &phi->targets, from);
}

static void rename_predecessor(IrBlock *block, const IrBlock *old, IrBlock *new)
{
    for (IrValue *phi = block->first; phi && phi->op == OP_PHI; phi = phi->next) {
        vec_each (from, &phi->targets)
            *from = *from == old ? new : *from;
    }
}

void ir_move_tail(IrValue *first, IrBlock *block)
{
    if (!first)
        return;
    const IrBlock *old = first->block;
    for (IrValue *moved = first, *next; moved; moved = next) {
        next = moved->next;
        ir_remove(moved);
        ir_insert(block, NULL, moved);
    }
    vec_each (successor, &block->last->targets)
        rename_predecessor(*successor, old, block);
}

IrBlock *ir_split_block(IrCode *code, IrBody *body, IrBlockList *list, IrValue *first)
{
    IrBlock *rest = ir_new_block(code, body);
    ir_insert_block(list, first->block->next, rest);
    ir_move_tail(first, rest);
    return rest;
}

static size_t incoming_index(const IrValue *phi, const IrBlock *from)
{
    size_t index = 0;
    while (index < phi->targets.len && phi->targets.items[index] != from)
        index++;
    return index;
}

IrValue *ir_incoming(const IrValue *phi, const IrBlock *from)
{
    size_t index = incoming_index(phi, from);
    return index < phi->targets.len ? ir_operand(phi, index) : NULL;
}

/* NULL if the phi has several values. */
static IrValue *only_value(IrCode *code, IrValue *phi)
{
    IrValue *only = NULL;
    for (size_t i = 0; i < phi->operands.len; i++) {
        IrValue *value = ir_operand(phi, i);
        if (value == phi || value == only)
            continue;
        if (only)
            return NULL;
        only = value;
    }
    return only ? only : ir_poison(code, phi->type);
}

void ir_remove_edge(IrCode *code, IrBlock *from, IrBlock *block)
{
    ir_each_instruction (phi, block) {
        if (phi->op != OP_PHI)
            break;
        size_t index = incoming_index(phi, from);
        if (index == phi->targets.len)
            continue;
        phi->targets.items[index] = phi->targets.items[--phi->targets.len];
        phi->operands.items[index] = phi->operands.items[--phi->operands.len];
        IrValue *only = only_value(code, phi);
        if (only)
            ir_replace(code, phi, only);
    }
}

IrValue *ir_first_after_phis(const IrBlock *block)
{
    IrValue *instruction = block->first;
    while (instruction->op == OP_PHI)
        instruction = instruction->next;
    return instruction;
}
