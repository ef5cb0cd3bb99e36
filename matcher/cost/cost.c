#include "matcher/cost/cost.h"

#include "matcher/cost/analysis.h"
#include "matcher/cost/intrinsics.h"
#include "matcher/cost/processor.h"

static bool has(const IrGlobal *global, Str key)
{
    return ir_function_attribute(global->function, key, NULL);
}

/* A callee that leaves the handling of denormals to its environment fits any caller. */
static bool denormals_agree(const IrGlobal *caller, const IrGlobal *callee, Str key)
{
    Str ours = STR("ieee,ieee"), theirs = ours;
    ir_function_attribute(caller->function, key, &ours);
    ir_function_attribute(callee->function, key, &theirs);
    return str_eq(str_take_until(&ours, ','),
                  str_take_until(&(Str){theirs.ptr, theirs.len}, ',')) ||
           str_starts_with(theirs, STR("dynamic"));
}

/* The caller must forgo each built-in function that the callee forgoes. */
static bool builtins_agree(const IrGlobal *caller, const IrGlobal *callee)
{
    vec_each (group, &callee->function->attribute_groups) {
        vec_each (attribute, *group) {
            if (str_starts_with(attribute->key, STR("no-builtin")) &&
                !has(caller, attribute->key) && !has(caller, STR("no-builtins")))
                return false;
        }
    }
    return true;
}

static bool attributes_agree(const IrGlobal *caller, const IrGlobal *callee)
{
    Str shared = STR("use-sample-profile noprofile safestack shadowcallstack sanitize_address "
                     "sanitize_hwaddress sanitize_memory sanitize_memtag sanitize_thread "
                     "sanitize_type sanitize_numerical_stability sanitize_realtime "
                     "sanitize_realtime_blocking");
    while (shared.len > 0) {
        Str key = str_take_until(&shared, ' ');
        if (has(caller, key) != has(callee, key))
            return false;
    }
    return (has(caller, STR("strictfp")) || !has(callee, STR("strictfp"))) &&
           denormals_agree(caller, callee, STR("denormal-fp-math")) &&
           denormals_agree(caller, callee, STR("denormal-fp-math-f32")) &&
           builtins_agree(caller, callee);
}

static bool attributes_allow(const IrGlobal *caller, const IrValue *call)
{
    const IrGlobal *callee = ir_callee(call);
    return !(ir_call_traits(call) & IR_NO_INLINE) && !(caller->traits & IR_NO_OPTIMIZE) &&
           !(callee->traits & ~caller->traits & IR_NULL_IS_VALID) && !callee->is_interposable &&
           attributes_agree(caller, callee);
}

/* What even `alwaysinline` does not overcome, wherever in the body it is. */
static bool can_be_inlined_at_all(const IrBody *body)
{
    ir_each_block (block, &body->blocks) {
        ir_each_instruction (instruction, block) {
            if (instruction_forbids_inlining(body->function, instruction) ||
                ir_callee(instruction) == body->function)
                return false;
        }
    }
    return true;
}

/* A copy on the stack would have another type of pointer. */
static bool copies_from_other_space(const IrValue *call)
{
    for (size_t i = 0; i < ir_argument_count(call); i++) {
        if (ir_call_argument(call, i).copied_type && ir_operand(call, i)->type->address_space != 0)
            return true;
    }
    return false;
}

/* What leaves it open whether LLVM has this call at all, and may inline it. */
static Str doubt_about_call(const IrBody *caller, const IrValue *call, Fit fit)
{
    if (fit == FIT_PROBABLY || fit == FIT_PROBABLY_NOT)
        return STR("whether the processors of a caller and its callee fit");
    if (has(caller->function, STR("inline-max-stacksize")))
        return STR("the attribute 'inline-max-stacksize'");
    return call->flags & IR_IN_DOUBT ? caller->inexact : (Str){0};
}

static InlineCost estimate_cost(CostModel *model, Question question)
{
    Estimate estimate = analysis_run(model, question);
    arena_reset(&model->scratch);
    if (estimate.is_forbidden)
        return (InlineCost){INLINE_NEVER, .unknown = estimate.unknown};
    if (ir_has_operand_in_doubt(question.call))
        estimate.unknown = question.caller->inexact;
    if (ir_call_traits(question.call) & IR_DICTATES_COST)
        estimate.unknown = STR("the attributes that dictate a cost");
    if (model->target.kind == TARGET_UNKNOWN)
        estimate.unknown = str_format(model->code->arena, "the target '%.*s'",
                                      STR_ARG(model->code->module->triple));
    return (InlineCost){estimate.unknown.len ? INLINE_AT_UNKNOWN_COST : INLINE_AT_COST,
                        (int)MIN_OF(estimate.cost, INT32_MAX), estimate.unknown,
                        cost_model_doubts_last_call(model, question.callee)};
}

InlineCost cost_of_inlining(CostModel *model, IrBody *caller, IrValue *call, bool allow_recursive)
{
    const InlineCost never = {INLINE_NEVER};
    IrGlobal *callee = ir_callee(call);
    bool is_forced = ir_call_traits(call) & IR_ALWAYS_INLINE;
    if (has(callee, STR("presplitcoroutine")) ||
        (model->target.kind != TARGET_UNKNOWN && copies_from_other_space(call)) ||
        (is_forced ? call->call->traits & IR_NO_INLINE || callee->constant->has_block_address
                   : !attributes_allow(caller->function, call)))
        return never;
    const IrBody *body = ir_code_body(model->code, callee);
    Fit fit = body && !is_forced ? processor_fit(model->target, caller->function, body) : FIT_YES;
    if (!body || fit == FIT_NO || (is_forced && !can_be_inlined_at_all(body)))
        return never;
    InlineCost cost = is_forced
                          ? (InlineCost){INLINE_ALWAYS}
                          : estimate_cost(model, (Question){caller, call, callee, allow_recursive});
    Str doubt = doubt_about_call(caller, call, fit);
    if (doubt.len == 0 || cost.verdict == INLINE_NEVER)
        return cost;
    return (InlineCost){fit == FIT_PROBABLY_NOT ? INLINE_NEVER
                        : is_forced             ? INLINE_ALWAYS
                                                : INLINE_AT_UNKNOWN_COST,
                        cost.cost, cost.unknown.len ? cost.unknown : doubt, .may_be_far_off = true};
}
