#include "matcher/cost/analysis.h"

#include "matcher/cost/analyzer.h"
#include "matcher/cost/intrinsics.h"
#include "matcher/cost/loops.h"
#include "matcher/ir/edit.h"

enum {
    LAST_CALL_BONUS = 15000,
    COLD_CONVENTION_PENALTY = 2000,
    LOOP_PENALTY = 25,
    MOST_COPIED_WORDS = 8,
    MOST_STACK_BYTES_IN_RECURSION = 1024,
};

bool instruction_forbids_inlining(const IrGlobal *function, const IrValue *instruction)
{
    if (!ir_is_call(instruction))
        return instruction->op == OP_INDIRECTBR;
    return ir_call_traits(instruction) & ~function->traits & IR_RETURNS_TWICE ||
           intrinsic_is(instruction, "va_start localescape icall.branch.funnel");
}

bool call_never_returns(const IrValue *call)
{
    const IrBlock *block = call->op == OP_INVOKE ? call->targets.items[0] : call->block;
    return block->last->op == OP_UNREACHABLE;
}

/* What goes away with the call: passing a struct by value takes a load and a store for each word.
 */
static int64_t cost_of_call_itself(IrCode *code, const IrValue *call)
{
    uint64_t instructions = 1, word = MAX_OF(ir_pointer_type(&code->types, 0)->size, 1);
    for (size_t i = 0; i < ir_argument_count(call); i++) {
        const IrType *copied = ir_call_argument(call, i).copied_type;
        instructions +=
            copied ? 2 * MIN_OF((copied->size + word - 1) / word, MOST_COPIED_WORDS) : 1;
    }
    return (int64_t)instructions * INSTRUCTION_COST + CALL_PENALTY;
}

static void bind_arguments(Analyzer *analyzer)
{
    Arena *scratch = &analyzer->model->scratch;
    IdMap slots = {0};
    for (size_t i = 0; i < analyzer->body->arguments.len; i++) {
        IrValue *argument = ir_operand(analyzer->question.call, i);
        ValueState *state = &analyzer->values[i];
        state->constant = ir_is_constant(argument) ? argument : NULL;
        BasedPointer pointer = pointer_base(analyzer->model->code, argument, true);
        if (argument->type->kind != IR_TYPE_POINTER || ir_is_op(pointer.base, OP_GETELEMENTPTR))
            continue;
        state->pointer = pointer;
        if (!ir_is_op(pointer.base, OP_ALLOCA))
            continue;
        IdEntry *slot = idmap_insert(scratch, &slots, pointer.base->number, NULL);
        state->slot = slot->value = slot->value ? slot->value : NEW(scratch, StackSlot);
    }
}

static void count_users(Analyzer *analyzer)
{
    ir_each_block (block, &analyzer->body->blocks) {
        ir_each_instruction (instruction, block) {
            for (size_t i = 0; i < instruction->operands.len; i++) {
                const IrValue *operand = ir_operand(instruction, i);
                if (operand->kind == IR_INSTRUCTION)
                    analyzer->values[operand->number].users++;
            }
        }
    }
}

/* An assumption leaves no code, and so neither does what is computed for it alone. */
static void mark_assumptions(Analyzer *analyzer)
{
    Arena *scratch = &analyzer->model->scratch;
    IrValues unused = {0};
    ir_each_block (block, &analyzer->body->blocks) {
        ir_each_instruction (instruction, block) {
            if (intrinsic_is(instruction, "assume"))
                vec_push(scratch, &unused, instruction);
        }
    }
    while (unused.len > 0) {
        const IrValue *user = unused.items[--unused.len];
        analyzer->values[user->number].only_serves_assumption = true;
        for (size_t i = 0; i < user->operands.len; i++) {
            IrValue *operand = ir_operand(user, i);
            if (operand->kind == IR_INSTRUCTION && --analyzer->values[operand->number].users == 0 &&
                !instruction_has_effects(operand))
                vec_push(scratch, &unused, operand);
        }
    }
}

static void price_block(Analyzer *analyzer, const IrBlock *block)
{
    Estimate *estimate = &analyzer->estimate;
    ir_each_instruction (instruction, block) {
        if (analyzer->values[instruction->number].only_serves_assumption)
            continue;
        estimate->instructions++;
        estimate->vector_instructions +=
            instruction->type->kind == IR_TYPE_VECTOR || instruction->op == OP_EXTRACTELEMENT;
        estimate->is_forbidden |=
            instruction_forbids_inlining(analyzer->question.callee, instruction);
        if (!price_instruction(analyzer, instruction))
            estimate->cost += INSTRUCTION_COST;
    }
}

/* Cuts the block's other edges, and those of each block that is then left without any. */
static void take_only(Analyzer *analyzer, IrBlock *block, const IrBlock *successor)
{
    Arena *scratch = &analyzer->model->scratch;
    analyzer->blocks[block->number].only_successor = successor;
    IrBlocks cut = {0};
    vec_push(scratch, &cut, block);
    while (cut.len > 0) {
        const IrBlock *from = cut.items[--cut.len];
        vec_each (target, &from->last->targets) {
            BlockState *state = &analyzer->blocks[(*target)->number];
            if ((from != block || *target != successor) && --state->live_edges == 0) {
                state->is_dead = true;
                vec_push(scratch, &cut, *target);
            }
        }
    }
}

/* Gives the number of blocks that were reached. */
static size_t walk_blocks(Analyzer *analyzer)
{
    ir_count_edges(&analyzer->body->blocks);
    ir_each_block (block, &analyzer->body->blocks)
        analyzer->blocks[block->number].live_edges = block->edges;
    IrBlocks queue = {0};
    vec_push(&analyzer->model->scratch, &queue, analyzer->body->blocks.first);
    for (size_t i = 0; i < queue.len && !analyzer->estimate.is_forbidden; i++) {
        IrBlock *block = queue.items[i];
        const IrValue *end = block->last;
        price_block(analyzer, block);
        /* As in LLVM, a condition that is written as a constant decides nothing. */
        const IrBlock *only =
            end->operands.len
                ? ir_taken_target(end, analyzer_state(analyzer, ir_operand(end, 0)).constant)
                : NULL;
        if (only)
            take_only(analyzer, block, only);
        analyzer->estimate.has_branches |= !only && end->targets.len > 1;
        vec_each (target, &end->targets) {
            BlockState *state = &analyzer->blocks[(*target)->number];
            if (state->is_queued || (only && *target != only))
                continue;
            state->is_queued = true;
            vec_push(&analyzer->model->scratch, &queue, *target);
        }
    }
    return queue.len;
}

static bool mentions_itself_in_call(const IrBody *body)
{
    ir_each_block (block, &body->blocks) {
        ir_each_instruction (call, block) {
            for (size_t i = 0; ir_is_call(call) && i < call->operands.len; i++) {
                const IrValue *operand = ir_operand(call, i);
                if (operand->kind == IR_ADDRESS && operand->global == body->function)
                    return true;
            }
        }
    }
    return false;
}

static void penalize_loops(Analyzer *analyzer)
{
    IrBlocks headers = loops_outermost(&analyzer->model->scratch, analyzer->body);
    vec_each (header, &headers)
        analyzer->estimate.cost += analyzer->blocks[(*header)->number].is_dead ? 0 : LOOP_PENALTY;
}

static void analyze_body(Analyzer *analyzer, bool is_last_call)
{
    Arena *scratch = &analyzer->model->scratch;
    const IrBody *caller = analyzer->question.caller;
    analyzer->values = NEW_ARRAY(scratch, ValueState, analyzer->body->value_count);
    analyzer->blocks = NEW_ARRAY(scratch, BlockState, analyzer->body->block_count);
    if (analyzer->body->inexact.len > 0)
        analyzer->estimate.unknown = analyzer->body->inexact;
    bind_arguments(analyzer);
    count_users(analyzer);
    mark_assumptions(analyzer);
    size_t reached = walk_blocks(analyzer);
    /* A block whose address is taken forbids inlining if it is live, but which it is is not kept.
     */
    if (analyzer->question.callee->constant->has_block_address &&
        !analyzer->estimate.is_forbidden) {
        analyzer->estimate.is_forbidden = true;
        if (reached < analyzer->body->block_count)
            analyzer_note_unknown(analyzer, "the block of a", STR("blockaddress"));
    }
    if (caller->function->traits & IR_MINIMIZE_SIZE)
        penalize_loops(analyzer);
    analyzer->estimate.is_forbidden |=
        (analyzer->has_unique_call && !is_last_call) ||
        (analyzer->stack_bytes > MOST_STACK_BYTES_IN_RECURSION && mentions_itself_in_call(caller));
}

Estimate analysis_run(CostModel *model, Question question)
{
    Analyzer analyzer = {model, question};
    Estimate *estimate = &analyzer.estimate;
    bool is_last_call = cost_model_is_last_call(model, question.call, question.callee);
    estimate->cost = -cost_of_call_itself(model->code, question.call);
    if (is_last_call && !call_never_returns(question.call))
        estimate->cost -= LAST_CALL_BONUS;
    if (cost_model_doubts_last_call(model, question.callee))
        analyzer_note_unknown(&analyzer, "the number of uses of", question.callee->name);
    if (question.callee->traits & IR_COLD_CONVENTION)
        estimate->cost += COLD_CONVENTION_PENALTY;
    if (!question.callee->function->is_definition)
        return *estimate;
    analyzer.body = ir_code_body(model->code, question.callee);
    if (!analyzer.body)
        return (Estimate){.is_forbidden = true};
    analyze_body(&analyzer, is_last_call);
    return *estimate;
}
