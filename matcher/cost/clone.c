#include "matcher/cost/clone.h"

#include "matcher/cost/fold.h"
#include "matcher/cost/intrinsics.h"
#include "matcher/cost/simplify.h"
#include "matcher/cost/trial.h"
#include "matcher/ir/edit.h"

typedef struct {
    CostModel *model;
    IrCode *code;
    Arena *scratch;
    IrBody *caller;
    const IrBody *callee;
    const IrValue *call;
    IrValue **values; /* By the number of the original; NULL for what is not copied. */
    IrBlock **blocks;
    IrBlockList copies;
    bool has_branch_in_doubt;
} Cloner;

static IrValue *copy_of(const Cloner *cloner, IrValue *value)
{
    value = ir_current(value);
    if (value->kind != IR_INSTRUCTION && value->kind != IR_ARGUMENT)
        return value;
    IrValue *copy = cloner->values[value->number];
    return copy ? ir_current(copy) : ir_poison(cloner->code, value->type);
}

static void note_inexact(const Cloner *cloner, const IrValue *instruction)
{
    if (cloner->caller->inexact.len == 0)
        cloner->caller->inexact = str_format(
            cloner->code->arena, "whether the instruction '%.*s' in '%.*s' is simplified",
            STR_ARG(opcode_name(instruction->op)), STR_ARG(cloner->callee->function->name));
}

/* What the call promised of an argument holds where the callee passes that argument on. */
static void pass_on_promises(const Cloner *cloner, IrValue *inner)
{
    for (size_t i = 0; i < ir_argument_count(inner); i++) {
        const IrValue *passed = ir_operand(inner, i);
        if (passed->kind == IR_ARGUMENT)
            inner->call->arguments.items[i].is_not_null |=
                cloner->call->call->arguments.items[passed->number].is_not_null;
    }
}

/* Returns the constant that the copy is, or NULL. */
static IrValue *bind_operands(Cloner *cloner, IrValue *copy)
{
    if (ir_is_call(copy))
        pass_on_promises(cloner, copy);
    vec_each (operand, &copy->operands)
        *operand = copy_of(cloner, *operand);
    if (instruction_has_effects(copy))
        return NULL;
    return copy->op == OP_LOAD ? fold_load(cloner->code, copy->type, copy->operands.items[0])
                               : fold_instruction(cloner->code, copy, copy->operands.items);
}

static IrBlock *decided_target(const IrValue *end)
{
    return end->operands.len > 0 ? ir_taken_target(end, ir_operand(end, 0)) : NULL;
}

static void make_jump(IrValue *end, IrBlock *target)
{
    end->op = OP_BR;
    end->operands.len = 0;
    end->targets.items[0] = target;
    end->targets.len = 1;
}

/* The copy's targets, and all of its phis, still name what is in the callee. */
static IrBlock *copy_block(Cloner *cloner, const IrBlock *original)
{
    IrBlock *block = cloner->blocks[original->number] = ir_new_block(cloner->code, cloner->caller);
    ir_each_instruction (instruction, original) {
        IrValue *copy = ir_copy_instruction(cloner->code, cloner->caller, instruction);
        IrValue *constant = copy->op == OP_PHI ? NULL : bind_operands(cloner, copy);
        cloner->values[instruction->number] = constant ? constant : copy;
        if (!constant)
            ir_insert(block, NULL, copy);
        else if (constant->kind == IR_OPAQUE && copy->op == OP_ICMP)
            note_inexact(cloner, copy);
    }
    IrBlock *only = decided_target(block->last);
    if (only)
        make_jump(block->last, only);
    return block;
}

static void copy_live_blocks(Cloner *cloner)
{
    IrBlocks pending = {0};
    vec_push(cloner->scratch, &pending, cloner->callee->blocks.first);
    while (pending.len > 0) {
        const IrBlock *original = pending.items[--pending.len];
        if (cloner->blocks[original->number])
            continue;
        const IrBlock *copy = copy_block(cloner, original);
        vec_each (target, &copy->last->targets)
            vec_push(cloner->scratch, &pending, *target);
    }
    ir_each_block (original, &cloner->callee->blocks) {
        IrBlock *copy = cloner->blocks[original->number];
        if (!copy)
            continue;
        ir_insert_block(&cloner->copies, NULL, copy);
        vec_each (target, &copy->last->targets)
            *target = cloner->blocks[(*target)->number];
    }
}

/* Whether the edge was copied. Only a block that has become a jump has lost any. */
static bool keeps_edge(const IrBlock *from, const IrBlock *to)
{
    return from && (from->last->targets.len != 1 || from->last->targets.items[0] == to);
}

static void link_phi(Cloner *cloner, IrValue *phi)
{
    size_t kept = 0;
    for (size_t i = 0; i < phi->operands.len; i++) {
        IrBlock *from = cloner->blocks[phi->targets.items[i]->number];
        if (!keeps_edge(from, phi->block))
            continue;
        phi->targets.items[kept] = from;
        phi->operands.items[kept++] = copy_of(cloner, phi->operands.items[i]);
    }
    phi->operands.len = phi->targets.len = kept;
}

/* Marks an instruction that stays here, if LLVM may find it to be a constant. */
static void check_for_doubt(Cloner *cloner, IrValue *instruction)
{
    if (instruction->op == OP_BR || instruction->op == OP_SWITCH) {
        const IrValue *condition = instruction->operands.len ? ir_operand(instruction, 0) : NULL;
        if (condition && (condition->kind == IR_OPAQUE || condition->flags & IR_IN_DOUBT)) {
            cloner->has_branch_in_doubt = true;
            note_inexact(cloner, instruction);
        }
        return;
    }
    TrialResult result = trial_run(cloner->model, instruction, guard_of_block(instruction->block));
    if (result != TRIAL_STAYS)
        note_inexact(cloner, instruction);
    if (result == TRIAL_MAY_BE_CONSTANT ||
        (!instruction_has_effects(instruction) && ir_has_operand_in_doubt(instruction)))
        instruction->flags |= IR_IN_DOUBT;
}

/* Past a branch in doubt, any call may be dead, and any phi may have fewer values. */
static void spread_doubt(const Cloner *cloner)
{
    bool is_in_doubt = cloner->call->flags & IR_IN_DOUBT;
    ir_each_block (block, &cloner->copies) {
        ir_each_instruction (instruction, block) {
            bool depends_on_branches = ir_is_call(instruction) || instruction->op == OP_PHI;
            if (is_in_doubt && (depends_on_branches || ir_has_operand_in_doubt(instruction)))
                instruction->flags |= IR_IN_DOUBT;
        }
        is_in_doubt |= cloner->has_branch_in_doubt;
    }
}

/* As in LLVM, this is one pass, and what an instruction was computed from stays even if unused. */
static void simplify_copies(Cloner *cloner)
{
    ir_each_block (block, &cloner->copies) {
        for (IrValue *phi = block->first; phi->op == OP_PHI; phi = phi->next)
            link_phi(cloner, phi);
    }
    ir_count_edges(&cloner->copies);
    ir_each_block (block, &cloner->copies) {
        ir_each_instruction (instruction, block) {
            IrValue *simple =
                simplify_instruction(cloner->code, instruction, guard_of_block(block));
            /* An operand in doubt may be poison, which decides no branch. */
            if (!simple || instruction_has_effects(instruction) ||
                (ir_is_constant(simple) && ir_has_operand_in_doubt(instruction)))
                check_for_doubt(cloner, instruction);
            else
                ir_replace(cloner->code, instruction, simple);
        }
    }
}

/* Drops the cases that lead where the default does. */
static void prune_cases(Cloner *cloner, IrValue *choice)
{
    size_t kept = 1;
    for (size_t i = 1; i < choice->targets.len; i++) {
        IrBlock *target = choice->targets.items[i];
        if (target == choice->targets.items[0]) {
            ir_remove_edge(cloner->code, choice->block, target);
            continue;
        }
        choice->targets.items[kept] = target;
        choice->operands.items[kept++] = choice->operands.items[i];
    }
    choice->targets.len = choice->operands.len = kept;
}

/* NULL if there are several. A default that is never reached does not count. */
static IrBlock *only_target(const IrValue *end)
{
    IrBlock *const *targets = end->targets.items;
    size_t first = end->op == OP_SWITCH && end->targets.len > 1 &&
                   ir_first_after_phis(targets[0])->op == OP_UNREACHABLE;
    for (size_t i = first; i < end->targets.len; i++) {
        if (targets[i] != targets[first])
            return NULL;
    }
    return targets[first];
}

static void make_test_of_switch(Cloner *cloner, IrValue *choice)
{
    IrCode *code = cloner->code;
    IrValue *test =
        ir_new_instruction(code, cloner->caller, OP_ICMP, ir_integer_type(&code->types, 1));
    test->flags = IR_IF_EQUAL;
    vec_push(code->arena, &test->operands, ir_operand(choice, 0));
    vec_push(code->arena, &test->operands, ir_operand(choice, 1));
    ir_insert(choice->block, choice, test);
    IrBlock *otherwise = choice->targets.items[0];
    choice->op = OP_BR;
    choice->operands.items[0] = test;
    choice->operands.len = 1;
    choice->targets.items[0] = choice->targets.items[1];
    choice->targets.items[1] = otherwise;
}

static void fold_branch(Cloner *cloner, IrValue *end)
{
    if (end->op != OP_BR && end->op != OP_SWITCH)
        return;
    if (end->op == OP_SWITCH)
        prune_cases(cloner, end);
    IrBlock *only = decided_target(end);
    only = only ? only : only_target(end);
    if (!only) {
        if (end->op == OP_SWITCH && end->targets.len == 2)
            make_test_of_switch(cloner, end);
        return;
    }
    bool is_kept = false;
    vec_each (target, &end->targets) {
        if (*target != only || is_kept)
            ir_remove_edge(cloner->code, end->block, *target);
        is_kept |= *target == only;
    }
    make_jump(end, only);
}

static void remove_unreached(Cloner *cloner)
{
    IdMap reached = {0};
    IrBlocks pending = {0};
    vec_push(cloner->scratch, &pending, cloner->copies.first);
    while (pending.len > 0) {
        const IrBlock *block = pending.items[--pending.len];
        bool is_new;
        idmap_insert(cloner->scratch, &reached, block->number, &is_new);
        for (size_t i = 0; is_new && i < block->last->targets.len; i++)
            vec_push(cloner->scratch, &pending, block->last->targets.items[i]);
    }
    ir_each_block (block, &cloner->copies) {
        if (idmap_find(&reached, block->number))
            continue;
        vec_each (target, &block->last->targets)
            ir_remove_edge(cloner->code, block, *target);
        ir_remove_block(&cloner->copies, block);
    }
}

/* Joins each block to the one that it jumps to, if nothing else leads there. */
static void join_blocks(Cloner *cloner)
{
    ir_count_edges(&cloner->copies);
    ir_each_block (block, &cloner->copies) {
        while (block->last->op == OP_BR && block->last->targets.len == 1) {
            IrBlock *next = block->last->targets.items[0];
            if (next->edges != 1)
                break;
            while (next->first->op == OP_PHI) {
                IrValue *value = ir_incoming(next->first, block);
                ir_replace(cloner->code, next->first, value ? value : next->first);
            }
            ir_remove(block->last);
            ir_move_tail(next->first, block);
            ir_remove_block(&cloner->copies, next);
        }
    }
}

IrBlockList clone_body(CostModel *model, IrBody *caller, const IrValue *call,
                       IrValue *const *arguments)
{
    const IrBody *callee = ir_callee(call)->body;
    Arena *scratch = &model->scratch;
    Cloner cloner = {model,
                     model->code,
                     scratch,
                     caller,
                     callee,
                     call,
                     .values = NEW_ARRAY(scratch, IrValue *, callee->value_count),
                     .blocks = NEW_ARRAY(scratch, IrBlock *, callee->block_count)};
    for (size_t i = 0; i < callee->arguments.len; i++)
        cloner.values[i] = arguments[i];
    copy_live_blocks(&cloner);
    simplify_copies(&cloner);
    ir_each_block (block, &cloner.copies)
        fold_branch(&cloner, block->last);
    remove_unreached(&cloner);
    join_blocks(&cloner);
    spread_doubt(&cloner);
    return cloner.copies;
}
