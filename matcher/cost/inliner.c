#include "matcher/cost/inliner.h"

#include "matcher/cost/clone.h"
#include "matcher/cost/intrinsics.h"
#include "matcher/cost/simplify.h"
#include "matcher/cost/unwinding.h"
#include "matcher/ir/edit.h"

typedef struct {
    CostModel *model;
    IrCode *code;
    IrBody *caller;
    const IrBody *callee;
    IrValue *call;
    IrBlockList inlined;
    IrValues returns;
    IrValues allocas; /* Those that the caller has gained. */
    IdMap locations;  /* From the callee's frames to those that lead out through the call. */
} Inlining;

static bool runtimes_agree(const IrGlobal *caller, const IrGlobal *callee)
{
    Str ours, theirs;
    if (ir_function_attribute(caller->function, STR("gc"), &ours) &&
        ir_function_attribute(callee->function, STR("gc"), &theirs) && !str_eq(ours, theirs))
        return false;
    return !caller->personality || !callee->personality ||
           caller->personality == callee->personality;
}

/* Only the intrinsic's first two arguments matter to any cost. Either may be NULL. */
static void add_intrinsic(Inlining *inlining, IrValue *before, Str name, IrValue *first,
                          IrValue *second)
{
    IrCode *code = inlining->code;
    IrValue *call = ir_new_instruction(code, inlining->caller, OP_CALL, NULL);
    IrValue *arguments[] = {first, second};
    for (size_t i = 0; i < COUNT_OF(arguments) && arguments[i]; i++) {
        vec_push(code->arena, &call->operands, arguments[i]);
        vec_push(code->arena, &call->call->arguments, (IrParameter){0});
    }
    vec_push(code->arena, &call->operands,
             ir_address(code, ir_pointer_type(&code->types, 0), ir_code_intrinsic(code, name), 0));
    ir_insert(before->block, before, call);
}

/* A struct that is passed by value gets a copy, unless the callee writes no memory. */
static IrValue **pass_arguments(Inlining *inlining)
{
    Arena *scratch = &inlining->model->scratch;
    IrValue **arguments = NEW_ARRAY(scratch, IrValue *, inlining->callee->arguments.len);
    IrBlock *entry = inlining->caller->blocks.first;
    for (size_t i = 0; i < inlining->callee->arguments.len; i++) {
        arguments[i] = ir_operand(inlining->call, i);
        const IrType *copied = ir_call_argument(inlining->call, i).copied_type;
        if (!copied || inlining->callee->function->traits & IR_ONLY_READS)
            continue;
        arguments[i] =
            ir_new_instruction(inlining->code, inlining->caller, OP_ALLOCA, arguments[i]->type);
        arguments[i]->operand_type = copied;
        ir_insert(entry, entry->first, arguments[i]);
        vec_push(scratch, &inlining->allocas, arguments[i]);
    }
    return arguments;
}

/* These two kinds of call count towards the caller's size. */
static void add_argument_intrinsics(Inlining *inlining, IrValue *const *arguments)
{
    for (size_t i = 0; i < inlining->callee->arguments.len; i++) {
        IrValue *given = ir_operand(inlining->call, i);
        if (arguments[i] != given)
            add_intrinsic(inlining, inlining->inlined.first->first, STR("llvm.memcpy"),
                          arguments[i], given);
        if (ir_call_argument(inlining->call, i).has_no_alias)
            add_intrinsic(inlining, inlining->call, STR("llvm.experimental.noalias.scope.decl"),
                          NULL, NULL);
    }
}

static const IrLocation *relocate(Inlining *inlining, const IrLocation *frame)
{
    const IrLocation *first = NULL, **link = &first;
    for (; frame; frame = frame->inlined_at) {
        IdEntry *entry =
            idmap_insert(&inlining->model->scratch, &inlining->locations, (uintptr_t)frame, NULL);
        if (entry->value) {
            *link = entry->value;
            break;
        }
        IrLocation *copy = entry->value = NEW(inlining->code->arena, IrLocation);
        *copy = *frame;
        copy->inlined_at = inlining->call->call->location;
        *link = copy;
        link = &copy->inlined_at;
    }
    return first;
}

static void adopt_call(Inlining *inlining, IrValue *inner)
{
    const IrValue *outer = inlining->call;
    bool hides_frames = ir_function_attribute(inlining->caller->function->function,
                                              STR("no-inline-line-tables"), NULL);
    inner->call->location =
        hides_frames ? outer->call->location : relocate(inlining, inner->call->location);
    if (outer->op == OP_CALL)
        inner->call->traits |= ir_call_traits(outer) & IR_NO_UNWIND;
}

typedef struct {
    bool is_used, has_lifetime;
} AllocaUse;

/* By the number of an alloca, less `first_number`. */
static AllocaUse *find_alloca_uses(Inlining *inlining, uint32_t first_number)
{
    AllocaUse *uses = NEW_ARRAY(&inlining->model->scratch, AllocaUse,
                                inlining->caller->value_count - first_number);
    ir_each_block (block, &inlining->inlined) {
        ir_each_instruction (user, block) {
            for (size_t i = 0; i < user->operands.len; i++) {
                const IrValue *operand = ir_operand(user, i);
                if (!ir_is_op(operand, OP_ALLOCA) || operand->number < first_number)
                    continue;
                uses[operand->number - first_number].is_used = true;
                uses[operand->number - first_number].has_lifetime |= intrinsic_is(user, "lifetime");
            }
        }
    }
    return uses;
}

/* Moves the allocas of fixed size to the caller's entry, and marks where each is in use. */
static void hoist_allocas(Inlining *inlining, uint32_t first_number)
{
    const AllocaUse *uses = find_alloca_uses(inlining, first_number);
    IrValue *start = inlining->caller->blocks.first->first;
    ir_each_instruction (alloca, inlining->inlined.first) {
        if (alloca->op != OP_ALLOCA)
            continue;
        AllocaUse use = uses[alloca->number - first_number];
        if (use.is_used && alloca->operands.len > 0 && !ir_is_constant(ir_operand(alloca, 0)))
            continue;
        ir_remove(alloca);
        if (use.is_used)
            ir_insert(start->block, start, alloca);
        if (use.is_used && !use.has_lifetime)
            vec_push(&inlining->model->scratch, &inlining->allocas, alloca);
    }
    vec_each (alloca, &inlining->allocas) {
        add_intrinsic(inlining, inlining->inlined.first->first, STR("llvm.lifetime.start"), *alloca,
                      NULL);
        vec_each (exit, &inlining->returns)
            add_intrinsic(inlining, *exit, STR("llvm.lifetime.end"), *alloca, NULL);
    }
}

static bool has_sized_alloca(const IrBody *body)
{
    ir_each_block (block, &body->blocks) {
        ir_each_instruction (alloca, block) {
            if (alloca->op == OP_ALLOCA && alloca->operands.len > 0 &&
                !ir_is_constant(ir_operand(alloca, 0)))
                return true;
        }
    }
    return false;
}

/* LLVM does this even if the arguments have fixed the alloca's size. */
static void restore_stack_on_return(Inlining *inlining)
{
    add_intrinsic(inlining, inlining->inlined.first->first, STR("llvm.stacksave"), NULL, NULL);
    vec_each (exit, &inlining->returns)
        add_intrinsic(inlining, *exit, STR("llvm.stackrestore"), NULL, NULL);
}

static void adopt_instructions(Inlining *inlining, Arena *arena, IrValues *new_calls)
{
    ir_each_block (block, &inlining->inlined) {
        ir_each_instruction (instruction, block) {
            cost_model_count_uses(inlining->model, instruction, 1);
            if (instruction->op == OP_RET)
                vec_push(&inlining->model->scratch, &inlining->returns, instruction);
            if (!ir_is_call(instruction) || intrinsic_of(ir_callee(instruction)).name.len > 0)
                continue;
            adopt_call(inlining, instruction);
            vec_push(arena, new_calls, instruction);
        }
    }
}

static IrValue *returned_value(const Inlining *inlining, const IrValue *exit)
{
    return exit->operands.len ? ir_operand(exit, 0)
                              : ir_poison(inlining->code, inlining->call->type);
}

/* Has every `ret` jump to `rest`, and gives the call's result. */
static IrValue *gather_returns(Inlining *inlining, IrBlock *rest)
{
    IrCode *code = inlining->code;
    IrValue *phi = ir_new_instruction(code, inlining->caller, OP_PHI, inlining->call->type);
    vec_each (exit, &inlining->returns) {
        IrBlock *block = (*exit)->block;
        ir_add_incoming(code, phi, returned_value(inlining, *exit), block);
        ir_remove(*exit);
        ir_add_jump(code, inlining->caller, block, rest);
    }
    IrValue *common = simplify_instruction(code, phi, (Guard){0});
    phi->flags |= ir_has_operand_in_doubt(phi) ? IR_IN_DOUBT : 0;
    if (!common)
        ir_insert(rest, rest->first, phi);
    return common ? common : phi;
}

/* Removes the callee's only `ret`, and gives the call's result. */
static IrValue *take_only_return(Inlining *inlining)
{
    IrValue *exit = inlining->returns.items[0];
    ir_remove(exit);
    return returned_value(inlining, exit);
}

static void splice_one_block(Inlining *inlining)
{
    IrValue *call = inlining->call, *result = take_only_return(inlining);
    ir_each_instruction (instruction, inlining->inlined.first) {
        ir_remove(instruction);
        ir_insert(call->block, call, instruction);
    }
    ir_replace(inlining->code, call, result);
}

/* Moves the only returning block behind the others, where it takes the place of `rest`. */
static IrValue *join_only_return(Inlining *inlining, IrBlock *rest)
{
    IrBlockList *blocks = &inlining->caller->blocks;
    IrBlock *last = inlining->returns.items[0]->block;
    IrValue *result = take_only_return(inlining);
    ir_move_tail(rest->first, last);
    ir_remove_block(blocks, last);
    ir_insert_block(blocks, rest, last);
    ir_remove_block(blocks, rest);
    return result;
}

/* The callee's entry goes on in the call's block, and its other blocks follow that. */
static void splice(Inlining *inlining)
{
    IrValue *call = inlining->call;
    IrBlock *block = call->block, *entry = inlining->inlined.first;
    IrBlockList *blocks = &inlining->caller->blocks;
    if (call->op == OP_INVOKE)
        ir_add_jump(inlining->code, inlining->caller, block, call->targets.items[0]);
    if (inlining->returns.len == 1 && !entry->next) {
        splice_one_block(inlining);
        return;
    }
    IrBlock *rest = ir_split_block(inlining->code, inlining->caller, blocks, call->next);
    for (IrBlock *moved = entry->next, *next; moved; moved = next) {
        next = moved->next;
        ir_insert_block(blocks, rest, moved);
    }
    ir_replace(inlining->code, call,
               inlining->returns.len == 1 ? join_only_return(inlining, rest)
                                          : gather_returns(inlining, rest));
    ir_move_tail(entry->first, block);
}

bool inliner_inline(CostModel *model, IrBody *caller, IrValue *call, Arena *arena,
                    IrValues *new_calls)
{
    const IrGlobal *callee = ir_callee(call);
    if (call->op == OP_CALLBR || !runtimes_agree(caller->function, callee))
        return false;
    Inlining inlining = {model, model->code, caller, callee->body, call};
    if (!caller->function->personality)
        caller->function->personality = callee->personality;
    ir_note_inexact(caller, callee->body->inexact);
    caller->function->traits |= callee->traits & (IR_NO_JUMP_TABLES | IR_NULL_IS_VALID);
    IrValue **arguments = pass_arguments(&inlining);
    uint32_t first_number = caller->value_count;
    inlining.inlined = clone_body(model, caller, call, arguments);
    adopt_instructions(&inlining, arena, new_calls);
    add_argument_intrinsics(&inlining, arguments);
    hoist_allocas(&inlining, first_number);
    if (has_sized_alloca(callee->body))
        restore_stack_on_return(&inlining);
    if (call->op == OP_INVOKE)
        unwinding_redirect(model->code, caller, call, &inlining.inlined);
    cost_model_count_uses(model, call, -1);
    splice(&inlining);
    arena_reset(&model->scratch);
    return true;
}
