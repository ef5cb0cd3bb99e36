#include "matcher/cost/processor.h"

#include "matcher/cost/intrinsics.h"

#define IN_EVERY_X86_64 "+cmov,+cx8,+sse,+sse2,+x87"

static Str attribute_value(const IrFunction *function, const char *key)
{
    Str value = {0};
    ir_function_attribute(function, str_from(key), &value);
    return value;
}

static bool agree_on(const IrFunction *first, const IrFunction *second, const char *key)
{
    return str_eq(attribute_value(first, key), attribute_value(second, key));
}

static bool name_same_processor(const IrFunction *first, const IrFunction *second)
{
    return agree_on(first, second, "target-cpu") && agree_on(first, second, "target-features");
}

/* The feature as it is last listed, with a plus or a minus; empty if it is not. */
static Str listed_as(const IrFunction *function, Str feature)
{
    Str last = {0};
    for (Str rest = attribute_value(function, "target-features"); rest.len > 0;) {
        Str listed = str_take_until(&rest, ',');
        last = str_eq(str_skip(listed, 1), str_skip(feature, 1)) ? listed : last;
    }
    return last;
}

bool processor_has(const IrFunction *function, Str feature)
{
    return str_eq(listed_as(function, feature), feature);
}

bool processor_uses_soft_float(const IrFunction *function)
{
    return str_is(attribute_value(function, "use-soft-float"), "true");
}

static bool may_use(const IrFunction *function, Str feature)
{
    Str listed = listed_as(function, feature);
    return listed.len ? *listed.ptr == '+' : str_contains(STR(IN_EVERY_X86_64), feature);
}

static bool lacks_any(const IrFunction *function, const IrFunction *other, Str features)
{
    while (features.len > 0) {
        Str feature = str_take_until(&features, ',');
        if (may_use(other, feature) && !may_use(function, feature))
            return true;
    }
    return false;
}

static bool lacks_feature_of(const IrFunction *function, const IrFunction *other)
{
    if (processor_uses_soft_float(other) && !processor_uses_soft_float(function))
        return true;
    return lacks_any(function, other, attribute_value(other, "target-features")) ||
           lacks_any(function, other, STR(IN_EVERY_X86_64));
}

/* clang lists every feature that the function has, even those of the oldest processors. */
static bool lists_all_features(const IrFunction *function)
{
    return processor_has(function, STR("+cx8")) || name_same_processor(function, &(IrFunction){0});
}

static bool has_wide_value(const IrValue *call)
{
    for (size_t i = 0; i < call->operands.len; i++) {
        const IrType *type = i < ir_argument_count(call) ? ir_operand(call, i)->type : call->type;
        if (type->kind == IR_TYPE_VECTOR || type->kind == IR_TYPE_STRUCT ||
            type->kind == IR_TYPE_ARRAY)
            return true;
    }
    return false;
}

/* With more features, vectors and structs might be passed in other registers. */
static bool passes_wide_value(const IrBody *body)
{
    ir_each_block (block, &body->blocks) {
        ir_each_instruction (call, block) {
            if (ir_is_call(call) && has_wide_value(call) &&
                intrinsic_of(ir_callee(call)).name.len == 0 &&
                ir_operand(call, ir_argument_count(call))->kind != IR_ASSEMBLY)
                return true;
        }
    }
    return false;
}

Fit processor_fit(Target target, const IrGlobal *caller, const IrBody *callee)
{
    const IrFunction *outer = caller->function, *inner = callee->function->function;
    if (target.kind == TARGET_NONE)
        return name_same_processor(outer, inner) ? FIT_YES : FIT_NO;
    bool is_same_model = agree_on(outer, inner, "target-cpu") && agree_on(outer, inner, "tune-cpu");
    if (is_same_model && name_same_processor(outer, inner) &&
        agree_on(outer, inner, "use-soft-float"))
        return FIT_YES;
    bool is_x86 = target.kind == TARGET_X86_64;
    if (lacks_feature_of(outer, inner))
        return is_x86 && lists_all_features(outer) ? FIT_NO : FIT_PROBABLY_NOT;
    if (!is_x86 || !is_same_model)
        return FIT_PROBABLY;
    if (!passes_wide_value(callee))
        return FIT_YES;
    if (!lists_all_features(inner) || !lists_all_features(outer))
        return FIT_PROBABLY_NOT;
    return lacks_feature_of(inner, outer) ? FIT_NO : FIT_YES;
}
