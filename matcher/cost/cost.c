#include "matcher/cost/cost.h"

#include "matcher/cost/analysis.h"
#include "matcher/cost/intrinsics.h"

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

static bool attributes_agree(const CostModel *model, const IrGlobal *caller, const IrGlobal *callee)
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
           builtins_agree(caller, callee) &&
           target_features_allow(model->target, caller->function, callee->function);
}

static bool attributes_allow(const CostModel *model, const IrGlobal *caller, const IrValue *call)
{
    const IrGlobal *callee = ir_callee(call);
    return !(ir_call_traits(call) & IR_NO_INLINE) && !(caller->traits & IR_NO_OPTIMIZE) &&
           !(callee->traits & ~caller->traits & IR_NULL_IS_VALID) && !callee->is_interposable &&
           attributes_agree(model, caller, callee);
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

InlineCost cost_of_inlining(CostModel *model, IrBody *caller, IrValue *call, bool allow_recursive)
{
    const InlineCost never = {INLINE_NEVER};
    IrGlobal *callee = ir_callee(call);
    bool is_forced = ir_call_traits(call) & IR_ALWAYS_INLINE;
    if (has(callee, STR("presplitcoroutine")) || callee->constant->has_block_address ||
        (is_forced ? call->call->traits & IR_NO_INLINE
                   : !attributes_allow(model, caller->function, call)))
        return never;
    const IrBody *body = ir_code_body(model->code, callee);
    if (!body)
        return never;
    if (is_forced)
        return can_be_inlined_at_all(body) ? (InlineCost){INLINE_ALWAYS} : never;
    Estimate estimate = analysis_run(model, (Question){caller, call, callee, allow_recursive});
    arena_reset(&model->scratch);
    if (estimate.is_forbidden)
        return never;
    if (model->target.kind == TARGET_UNKNOWN)
        estimate.unknown = str_format(model->code->arena, "the target '%.*s'",
                                      STR_ARG(model->code->module->triple));
    if (has(callee, STR("function-inline-cost")) ||
        has(callee, STR("function-inline-cost-multiplier")))
        estimate.unknown = STR("the attributes that dictate a cost");
    return (InlineCost){estimate.unknown.len ? INLINE_AT_UNKNOWN_COST : INLINE_AT_COST,
                        (int)MIN_OF(estimate.cost, INT32_MAX), estimate.unknown};
}
