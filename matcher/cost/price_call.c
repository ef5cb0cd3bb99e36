#include "base/text.h"
#include "matcher/cost/analyzer.h"
#include "matcher/cost/intrinsics.h"

/* The functions of the C library that LLVM expects to become a few instructions. */
static bool is_expanded_in_place(const IrGlobal *function)
{
    const char *of_each_width =
        "copysign fabs fmin fmax sin cos tan asin acos atan atan2 sinh cosh "
        "tanh sqrt pow exp2 exp10";
    Str name = function->name, stem = name;
    bool has_width = str_consume_suffix(&stem, STR("f")) || str_consume_suffix(&stem, STR("l"));
    return !function->is_local &&
           (text_is_among(name, of_each_width) ||
            (has_width && text_is_among(stem, of_each_width)) ||
            text_is_among(name, "floor floorf ceil round ffs ffsl abs labs llabs"));
}

/* A fortified copy whose length is known to fit becomes a plain one. */
static bool is_checked_copy_that_fits(Analyzer *analyzer, const IrValue *call,
                                      const IrGlobal *function)
{
    if (ir_argument_count(call) != 4 ||
        !text_is_among(function->name, "__memcpy_chk __memmove_chk __mempcpy_chk __memset_chk"))
        return false;
    IrValue **operands = analyzer_operands(analyzer, call);
    const IrValue *length = operands[2], *room = operands[3];
    return length->kind == IR_INTEGER && room->kind == IR_INTEGER &&
           length->integer <= room->integer;
}

static int64_t cost_of_arguments(const IrValue *call)
{
    return (int64_t)ir_argument_count(call) * INSTRUCTION_COST;
}

/* The threshold that LLVM's ordinary inliner would have for the call that became direct. */
static int64_t threshold_when_direct(const IrGlobal *caller, const IrGlobal *callee,
                                     Estimate estimate)
{
    enum { USUAL = 100, FOR_SIZE = 50, FOR_LEAST_SIZE = 5, WITH_HINT = 325 };
    if (caller->traits & IR_MINIMIZE_SIZE)
        return FOR_LEAST_SIZE;
    int64_t base = callee->traits & IR_INLINE_HINT     ? WITH_HINT
                   : caller->traits & IR_OPTIMIZE_SIZE ? FOR_SIZE
                                                       : USUAL;
    int64_t vector_bonus = base * 3 / 2;
    if (callee->function->is_definition &&
        estimate.vector_instructions <= estimate.instructions / 2)
        vector_bonus -= estimate.vector_instructions <= estimate.instructions / 10
                            ? vector_bonus
                            : vector_bonus / 2;
    return base + (estimate.has_branches ? 0 : base / 2) + vector_bonus;
}

/* An indirect call whose target has become known could be inlined in turn. The room that would be
 * left under its threshold counts in favour of this inlining. */
static void reward_known_target(Analyzer *analyzer, IrValue *call, IrGlobal *target)
{
    Question outer = analyzer->question;
    Estimate inner = analysis_run(
        analyzer->model, (Question){outer.callee->body, call, target, outer.allow_recursive, true});
    if (inner.is_forbidden)
        return;
    if (analyzer->estimate.unknown.len == 0)
        analyzer->estimate.unknown = inner.unknown;
    int64_t threshold =
        call_never_returns(call) ? 0 : threshold_when_direct(outer.callee, target, inner);
    analyzer->estimate.cost -= MAX_OF(threshold - inner.cost, 0);
}

static bool price_function_call(Analyzer *analyzer, IrValue *call, IrGlobal *function)
{
    Estimate *estimate = &analyzer->estimate;
    estimate->is_forbidden |=
        function == analyzer->question.callee && !analyzer->question.allow_recursive;
    if (!is_expanded_in_place(function) && !is_checked_copy_that_fits(analyzer, call, function)) {
        estimate->cost += cost_of_arguments(call);
        if (ir_callee(call) || analyzer->question.is_nested)
            estimate->cost += CALL_PENALTY;
        else
            reward_known_target(analyzer, call, function);
    }
    if (!((call->call->traits | function->traits) & IR_ONLY_READS) ||
        call->flags & IR_OPERAND_BUNDLE)
        analyzer_write_memory(analyzer);
    analyzer_escape_operands(analyzer, call);
    return false;
}

/* Only an object of the callee's own has a size here; of any other, the answer is "unknown". */
static bool price_object_size(Analyzer *analyzer, const IrValue *call)
{
    IrCode *code = analyzer->model->code;
    if (ir_argument_count(call) != 4 || !ir_is_zero(ir_operand(call, 3)))
        return false;
    BasedPointer pointer = pointer_base(code, ir_operand(call, 0), false);
    const IrType *object = object_type(pointer.base);
    IrUnsigned size = ir_is_zero(ir_operand(call, 1)) ? ~(IrUnsigned)0 : 0;
    if (object)
        size = object->size - MIN_OF((uint64_t)pointer.offset, object->size);
    return analyzer_becomes(analyzer, call, ir_integer(code, call->type, size));
}

/* For a call that was not folded here. LLVM folds a few of x86's intrinsics too. */
static bool may_fold(const Analyzer *analyzer, const IrValue *call, Intrinsic intrinsic)
{
    for (size_t i = 0; i < ir_argument_count(call); i++) {
        if (!analyzer_constant(analyzer, ir_operand(call, i)))
            return false;
    }
    return intrinsic.properties & INTRINSIC_FOLDS ||
           (!intrinsic.is_known && str_contains(intrinsic.name, STR("cvt")));
}

static bool price_intrinsic(Analyzer *analyzer, IrValue *call, const IrGlobal *function,
                            Intrinsic intrinsic)
{
    Str name = intrinsic.name;
    bool has_argument = ir_argument_count(call) > 0;
    if (has_argument && str_is(name, "is.constant")) {
        bool is_constant = analyzer_constant(analyzer, ir_operand(call, 0));
        return analyzer_becomes(analyzer, call, ir_boolean(analyzer->model->code, is_constant));
    }
    if (str_is(name, "objectsize"))
        return price_object_size(analyzer, call);
    if (analyzer_folds(analyzer, call))
        return true;
    if (may_fold(analyzer, call, intrinsic))
        analyzer_note_unknown(analyzer, "the value of", function->name);
    if (has_argument && str_ends_with(name, STR(".invariant.group")))
        analyzer->values[call->number].slot = analyzer_state(analyzer, ir_operand(call, 0)).slot;
    if (str_is(name, "load.relative"))
        analyzer->estimate.cost += 3 * INSTRUCTION_COST;
    /* Those of a target are never free, and their declarations say what they do. */
    if (!intrinsic.is_known && !(str_starts_with(name, STR("x86.")) && function->traits))
        analyzer_note_unknown(analyzer, "the intrinsic", function->name);
    if (!(intrinsic.properties & INTRINSIC_ONLY_READS) && !(ir_call_traits(call) & IR_ONLY_READS))
        analyzer_write_memory(analyzer);
    if (intrinsic.properties & INTRINSIC_FREE)
        return true;
    if (!text_is_among(name, "memcpy memmove memset"))
        analyzer_escape_operands(analyzer, call);
    return false;
}

bool price_call(Analyzer *analyzer, IrValue *call)
{
    analyzer->has_unique_call |= call->op == OP_CALL && ir_call_traits(call) & IR_NO_DUPLICATE;
    if (ir_call_traits(call) & IR_DICTATES_COST)
        analyzer_note_unknown(analyzer, "the attributes of a", opcode_name(call->op));
    const IrValue *callee = analyzer_constant(analyzer, ir_operand(call, ir_argument_count(call)));
    IrGlobal *function = callee ? ir_function_for_call(call, callee) : NULL;
    Intrinsic intrinsic = intrinsic_of(function);
    if (function && intrinsic.name.len > 0)
        return price_intrinsic(analyzer, call, function, intrinsic);
    if (function)
        return price_function_call(analyzer, call, function);
    /* LLVM adds no penalty for a call whose target it does not know. */
    analyzer->estimate.cost += cost_of_arguments(call);
    if (!(call->call->traits & IR_ONLY_READS))
        analyzer_write_memory(analyzer);
    analyzer_escape_operands(analyzer, call);
    return false;
}
