#include "base/saturate.h"
#include "matcher/cost/analyzer.h"
#include "matcher/cost/fold.h"
#include "matcher/cost/simplify.h"
#include "matcher/cost/trial.h"
#include "matcher/ir/edit.h"

static ValueState *own_state(Analyzer *analyzer, const IrValue *instruction)
{
    return &analyzer->values[instruction->number];
}

static ValueState operand_state(const Analyzer *analyzer, const IrValue *user, size_t index)
{
    return analyzer_state(analyzer, ir_operand(user, index));
}

static StackSlot *intact_slot(ValueState state)
{
    return state.slot && !state.slot->has_escaped ? state.slot : NULL;
}

static bool is_same_pointer(BasedPointer first, BasedPointer second)
{
    return first.base && first.base == second.base && first.offset == second.offset;
}

static void inherit_pointer(Analyzer *analyzer, const IrValue *instruction, ValueState source)
{
    own_state(analyzer, instruction)->pointer = source.pointer;
    own_state(analyzer, instruction)->slot = intact_slot(source);
}

/* Returns whether the use goes away with the slot. Any use that is not `harmless` keeps the slot in
 * memory. */
static bool use_slot(Analyzer *analyzer, const IrValue *pointer, bool harmless)
{
    StackSlot *slot = intact_slot(analyzer_state(analyzer, pointer));
    if (slot && harmless)
        slot->saved += INSTRUCTION_COST;
    else
        analyzer_escape(analyzer, pointer);
    return slot && harmless;
}

static bool is_plain_access(const IrValue *access)
{
    return !(access->flags & (IR_VOLATILE | IR_ATOMIC));
}

/* Notes the load, and returns whether the address was loaded before. */
static bool repeats_load(Analyzer *analyzer, const IrValue *address)
{
    if (ir_is_constant(address)) {
        bool is_first;
        idmap_insert(&analyzer->model->scratch, &analyzer->loaded_constants, (uintptr_t)address,
                     &is_first);
        return !is_first;
    }
    bool was_loaded = own_state(analyzer, address)->was_loaded;
    own_state(analyzer, address)->was_loaded = true;
    return was_loaded;
}

static bool price_load(Analyzer *analyzer, const IrValue *load)
{
    const IrValue *address = ir_operand(load, 0);
    if (use_slot(analyzer, address, is_plain_access(load)))
        return true;
    bool may_be_shared = is_plain_access(load) ||
                         (load->flags & (IR_VOLATILE | IR_UNORDERED_ATOMIC)) == IR_UNORDERED_ATOMIC;
    if (analyzer->memory_was_written || !repeats_load(analyzer, address) || !may_be_shared)
        return false;
    analyzer->repeated_loads_saved += INSTRUCTION_COST;
    return true;
}

static bool price_store(Analyzer *analyzer, const IrValue *store)
{
    if (use_slot(analyzer, ir_operand(store, 1), is_plain_access(store)))
        return true;
    analyzer_write_memory(analyzer);
    return false;
}

static void reserve_stack(Analyzer *analyzer, const IrValue *alloca)
{
    enum { MOST_BYTES_OF_SIZED_ARRAY = 65536 };
    const IrValue *count = alloca->operands.len ? ir_operand(alloca, 0) : NULL;
    const IrValue *found = count ? analyzer_state(analyzer, count).constant : NULL;
    bool became_fixed = found && found->kind == IR_INTEGER;
    count = became_fixed ? found : count;
    bool is_fixed = !count || count->kind == IR_INTEGER;
    if (is_fixed)
        saturate_add_product(&analyzer->stack_bytes, alloca->operand_type->size,
                             count ? (uint64_t)count->integer : 1);
    analyzer->estimate.is_forbidden |= became_fixed
                                           ? analyzer->stack_bytes > MOST_BYTES_OF_SIZED_ARRAY
                                           : !is_fixed || alloca->flags & IR_INALLOCA ||
                                                 alloca->block != analyzer->body->blocks.first;
}

static bool is_live_edge(const Analyzer *analyzer, const IrBlock *from, const IrBlock *to)
{
    const BlockState *state = &analyzer->blocks[from->number];
    return !state->is_dead && (!state->only_successor || state->only_successor == to);
}

/* A phi is the constant, or the pointer, that all its live edges bring. */
static void trace_phi(Analyzer *analyzer, const IrValue *phi)
{
    ValueState common = {0};
    for (size_t i = 0; i < phi->operands.len; i++) {
        IrValue *value = ir_operand(phi, i);
        if (value == phi || !is_live_edge(analyzer, phi->targets.items[i], phi->block))
            continue;
        ValueState state = {analyzer_constant(analyzer, value)};
        if (!state.constant && phi->type->kind == IR_TYPE_POINTER)
            state = analyzer_state(analyzer, value);
        if (!common.constant && !common.pointer.base)
            common = state;
        if (common.constant ? state.constant != common.constant
                            : !is_same_pointer(state.pointer, common.pointer))
            return;
    }
    analyzer_becomes(analyzer, phi, common.constant);
    inherit_pointer(analyzer, phi, common);
}

/* LLVM looks into an argument that the caller has put together, but not into a written constant. */
static void trace_member(Analyzer *analyzer, const IrValue *extraction)
{
    const IrValue *aggregate = ir_operand(extraction, 0);
    if (ir_is_constant(aggregate) || analyzer_folds(analyzer, extraction) ||
        aggregate->kind != IR_ARGUMENT)
        return;
    IrValue *member =
        simplify_extraction(extraction, ir_operand(analyzer->question.call, aggregate->number));
    analyzer_becomes(analyzer, extraction, member && ir_is_constant(member) ? member : NULL);
}

static bool price_element_address(Analyzer *analyzer, const IrValue *address)
{
    if (analyzer_folds(analyzer, address))
        return true;
    ValueState base = operand_state(analyzer, address, 0);
    IrValue **operands = analyzer_operands(analyzer, address);
    IrOffset offset = ir_offset(address->operand_type, operands, address->operands.len);
    if (!offset.is_known)
        analyzer_note_unknown(analyzer, "the instruction", opcode_name(address->op));
    if (offset.variable_count > 0) {
        analyzer_escape(analyzer, ir_operand(address, 0));
        return target_folds_address(analyzer->model->target, ir_operand(address, 0), offset);
    }
    base.pointer.offset = (int64_t)((uint64_t)base.pointer.offset + offset.constant);
    if (!(address->flags & IR_INBOUNDS))
        base.pointer.base = NULL;
    inherit_pointer(analyzer, address, base);
    return true;
}

static bool ask_target(Analyzer *analyzer, const IrValue *instruction)
{
    CostModel *model = analyzer->model;
    Price price =
        target_price(model->target, model->code, analyzer->question.callee->function, instruction);
    if (price == PRICE_UNKNOWN)
        analyzer_note_unknown(analyzer, "the instruction", opcode_name(instruction->op));
    return price == PRICE_FREE;
}

static void add_float_library_call(Analyzer *analyzer, const IrValue *instruction)
{
    Price price = target_price_float_library(
        analyzer->model->target, analyzer->question.callee->function, instruction->type);
    if (price == PRICE_UNKNOWN)
        analyzer_note_unknown(analyzer, "the instruction", opcode_name(instruction->op));
    analyzer->estimate.cost += price == PRICE_PAID ? CALL_PENALTY : 0;
}

static bool price_cast(Analyzer *analyzer, const IrValue *cast)
{
    if (analyzer_folds(analyzer, cast))
        return true;
    const IrValue *source = ir_operand(cast, 0);
    if (cast->op == OP_BITCAST || cast->op == OP_PTRTOINT || cast->op == OP_INTTOPTR) {
        inherit_pointer(analyzer, cast, analyzer_state(analyzer, source));
        if (cast->op == OP_PTRTOINT && cast->type->bits != source->type->bits)
            own_state(analyzer, cast)->pointer.base = NULL;
        return cast->op == OP_BITCAST || ask_target(analyzer, cast);
    }
    analyzer_escape(analyzer, source);
    if (cast->op >= OP_FPTRUNC && cast->op <= OP_SITOFP)
        add_float_library_call(analyzer, cast);
    return ask_target(analyzer, cast);
}

/* Applies a comparison or a subtraction to the offsets of two pointers into one object. */
static bool folds_offsets(Analyzer *analyzer, const IrValue *instruction)
{
    IrCode *code = analyzer->model->code;
    BasedPointer left = operand_state(analyzer, instruction, 0).pointer;
    BasedPointer right = operand_state(analyzer, instruction, 1).pointer;
    if (!left.base || left.base != right.base)
        return false;
    const IrType *type = ir_integer_type(&code->types, left.base->type->bits);
    IrValue *offsets[] = {ir_integer(code, type, (uint64_t)left.offset),
                          ir_integer(code, type, (uint64_t)right.offset)};
    return analyzer_becomes(analyzer, instruction, fold_instruction(code, instruction, offsets));
}

static bool is_not_null_here(const Analyzer *analyzer, const IrValue *pointer)
{
    return analyzer_state(analyzer, pointer).slot ||
           (pointer->kind == IR_ARGUMENT &&
            ir_call_argument(analyzer->question.call, pointer->number).is_not_null);
}

static bool price_comparison(Analyzer *analyzer, const IrValue *comparison)
{
    if (analyzer_folds(analyzer, comparison)) {
        if (own_state(analyzer, comparison)->constant->kind == IR_OPAQUE &&
            comparison->op == OP_ICMP)
            analyzer_note_unknown(analyzer, "the constants of an", opcode_name(comparison->op));
        return true;
    }
    if (comparison->op == OP_FCMP)
        return false;
    if (folds_offsets(analyzer, comparison))
        return true;
    const IrValue *left = ir_operand(comparison, 0), *right = ir_operand(comparison, 1);
    bool is_with_null = right->kind == IR_ADDRESS && ir_is_zero(right);
    if (is_with_null && predicate_is_equality(comparison->flags)) {
        IrValue *answer =
            decide_comparison(analyzer->model->code, comparison->flags, IR_IF_UNEQUAL);
        if (is_not_null_here(analyzer, left))
            return analyzer_becomes(analyzer, comparison, answer);
        /* To LLVM, a test without users looks like one that a fault handler stands in for. */
        if (own_state(analyzer, comparison)->users == 0)
            return true;
    }
    return use_slot(analyzer, left, is_with_null);
}

static bool price_binary(Analyzer *analyzer, const IrValue *operation)
{
    if (operation->op == OP_SUB && folds_offsets(analyzer, operation))
        return true;
    /* Of the flags, LLVM heeds only those of floats here. */
    IrValue bound = *operation;
    bound.operands.items = analyzer_operands(analyzer, operation);
    bound.flags = op_is_float_binary(bound.op) ? bound.flags : 0;
    IrValue *simple = simplify_binary(analyzer->model->code, bound.op, bound.flags,
                                      ir_operand(&bound, 0), ir_operand(&bound, 1));
    if (simple) {
        analyzer_becomes(analyzer, operation, ir_is_constant(simple) ? simple : NULL);
        return true;
    }
    if (analyzer->estimate.unknown.len == 0 &&
        trial_run(analyzer->model, &bound, (Guard){0}) != TRIAL_STAYS)
        analyzer_note_unknown(analyzer, "whether LLVM simplifies a", opcode_name(bound.op));
    analyzer_escape_operands(analyzer, operation);
    if (operation->type->kind == IR_TYPE_FLOAT)
        add_float_library_call(analyzer, operation);
    return false;
}

static bool price_select(Analyzer *analyzer, const IrValue *select)
{
    const IrValue *condition = operand_state(analyzer, select, 0).constant;
    bool is_pointer = select->type->kind == IR_TYPE_POINTER;
    if (condition && (ir_is_integer(condition, 0) || ir_is_integer(condition, 1))) {
        IrValue *chosen = ir_operand(select, ir_is_zero(condition) ? 2 : 1);
        if (ir_is_constant(chosen))
            analyzer_becomes(analyzer, select, chosen);
        else if (is_pointer && analyzer_state(analyzer, chosen).pointer.base)
            inherit_pointer(analyzer, select, analyzer_state(analyzer, chosen));
        return true;
    }
    if (condition && condition->kind == IR_OPAQUE)
        analyzer_note_unknown(analyzer, "the constant condition of a", opcode_name(select->op));
    IrValue *if_true = analyzer_constant(analyzer, ir_operand(select, 1));
    if (!condition && if_true && if_true == analyzer_constant(analyzer, ir_operand(select, 2)))
        return analyzer_becomes(analyzer, select, if_true);
    ValueState first = operand_state(analyzer, select, 1);
    if (!condition && is_pointer &&
        is_same_pointer(first.pointer, operand_state(analyzer, select, 2).pointer)) {
        inherit_pointer(analyzer, select, first);
        return true;
    }
    analyzer_escape_operands(analyzer, select);
    return condition && analyzer_folds(analyzer, select);
}

static bool is_decided(Analyzer *analyzer, const IrValue *branch)
{
    const IrValue *condition = analyzer_constant(analyzer, ir_operand(branch, 0));
    if (condition && condition->kind == IR_OPAQUE)
        analyzer_note_unknown(analyzer, "the constant condition of a", opcode_name(branch->op));
    return condition && condition->kind == IR_INTEGER;
}

/* Counts each test as a comparison and a branch. Many tests form a balanced tree. */
static bool price_switch(Analyzer *analyzer, const IrValue *choice)
{
    enum { MOST_TESTS_IN_A_ROW = 3 };
    if (is_decided(analyzer, choice))
        return true;
    SwitchPlan plan =
        target_plan_switch(analyzer->model->target, choice, analyzer->question.callee->traits);
    bool has_default = ir_first_after_phis(choice->targets.items[0])->op != OP_UNREACHABLE;
    int64_t tests = (int64_t)plan.tests, instructions;
    if (plan.table_entries > 0)
        instructions = (int64_t)plan.table_entries + 2 + 2 * has_default;
    else if (tests <= MOST_TESTS_IN_A_ROW)
        instructions = 2 * (tests - !has_default);
    else
        instructions = 2 * (3 * tests / 2 - 1);
    analyzer->estimate.cost += instructions * INSTRUCTION_COST;
    return false;
}

static bool price_return(Analyzer *analyzer)
{
    bool is_first = !analyzer->has_returned;
    analyzer->has_returned = true;
    return is_first;
}

bool price_instruction(Analyzer *analyzer, IrValue *instruction)
{
    IrOp op = instruction->op;
    if (op_is_call(op))
        return price_call(analyzer, instruction);
    if (op_is_binary(op))
        return price_binary(analyzer, instruction);
    if (op_is_cast(op))
        return price_cast(analyzer, instruction);
    if (op_is_funclet(op))
        analyzer_note_unknown(analyzer, "the instruction", opcode_name(op));
    switch (op) {
    case OP_LOAD:
        return price_load(analyzer, instruction);
    case OP_STORE:
        return price_store(analyzer, instruction);
    case OP_GETELEMENTPTR:
        return price_element_address(analyzer, instruction);
    case OP_ICMP:
    case OP_FCMP:
        return price_comparison(analyzer, instruction);
    case OP_SELECT:
        return price_select(analyzer, instruction);
    case OP_BR:
        return instruction->operands.len == 0 || is_decided(analyzer, instruction);
    case OP_SWITCH:
        return price_switch(analyzer, instruction);
    case OP_RET:
        return price_return(analyzer);
    case OP_ALLOCA:
        reserve_stack(analyzer, instruction);
        return false;
    case OP_PHI:
        trace_phi(analyzer, instruction);
        return true;
    case OP_EXTRACTVALUE:
        trace_member(analyzer, instruction);
        return true;
    case OP_UNREACHABLE:
    case OP_FREEZE:
        return true;
    case OP_FNEG:
        if (analyzer_folds(analyzer, instruction) || ir_is_op(ir_operand(instruction, 0), OP_FNEG))
            return true;
        break;
    case OP_INSERTVALUE:
        if (analyzer_folds(analyzer, instruction))
            return true;
        break;
    case OP_EXTRACTELEMENT:
    case OP_INSERTELEMENT:
    case OP_SHUFFLEVECTOR:
        if (ask_target(analyzer, instruction))
            return true;
        break;
    default:
        break;
    }
    analyzer_escape_operands(analyzer, instruction);
    return false;
}
