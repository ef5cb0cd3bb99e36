#include "matcher/cost/intrinsics.h"

#include "base/text.h"

static const struct {
    unsigned properties;
    const char *names;
} groups[] = {
    {INTRINSIC_FREE | INTRINSIC_ONLY_READS,
     "lifetime.start lifetime.end experimental.noalias.scope.decl assume threadlocal.address "
     "is.constant objectsize invariant.start invariant.end sideeffect ptr.annotation "
     "var.annotation arithmetic.fence launder.invariant.group strip.invariant.group"},
    {INTRINSIC_FREE, "annotation allow.runtime.check allow.ubsan.check"},
    {0, "memcpy memmove memset trap debugtrap ubsantrap va_start va_end va_copy stacksave "
        "stackrestore prefetch localescape icall.branch.funnel readcyclecounter clear_cache "
        "masked.store masked.scatter instrprof"},
    {INTRINSIC_ONLY_READS | INTRINSIC_FOLDS,
     "smin smax umin umax abs ctpop ctlz cttz bswap bitreverse fshl fshr scmp ucmp "
     "sadd.with.overflow uadd.with.overflow ssub.with.overflow usub.with.overflow "
     "smul.with.overflow umul.with.overflow sadd.sat uadd.sat ssub.sat usub.sat fabs fmuladd fma "
     "sqrt floor ceil trunc round roundeven rint nearbyint copysign minnum maxnum minimum maximum "
     "pow powi sin cos exp exp2 exp10 log log2 log10 ldexp frexp is.fpclass fptosi.sat fptoui.sat "
     "vector.reduce tan asin acos atan atan2 sinh cosh tanh sincos ptrmask load.relative "
     "masked.load"},
    {INTRINSIC_ONLY_READS, "expect eh.typeid.for frameaddress returnaddress "
                           "type.test public.type.test donothing lround llround lrint llrint modf "
                           "masked.gather thread.pointer"},
};

Intrinsic intrinsic_of(const IrGlobal *function)
{
    Str name = function ? function->name : (Str){0};
    if (!str_consume(&name, STR("llvm.")))
        return (Intrinsic){0};
    for (Str stem = name; stem.len > 0;) {
        for (size_t i = 0; i < COUNT_OF(groups); i++) {
            if (text_is_among(stem, groups[i].names))
                return (Intrinsic){stem, true, groups[i].properties};
        }
        size_t dot = str_find_last_byte(stem, '.');
        stem.len = dot == STR_NOT_FOUND ? 0 : dot;
    }
    return (Intrinsic){name};
}

bool intrinsic_is(const IrValue *value, const char *names)
{
    const IrGlobal *callee = ir_callee(value);
    Str name = callee ? callee->name : (Str){0};
    if (!str_consume(&name, STR("llvm.")))
        return false;
    for (Str rest = str_from(names); rest.len > 0;) {
        Str types = name;
        if (str_consume(&types, str_take_until(&rest, ' ')) && (!types.len || *types.ptr == '.'))
            return true;
    }
    return false;
}

static bool call_has_effects(const IrValue *call)
{
    const unsigned harmless = IR_ONLY_READS | IR_NO_UNWIND | IR_WILL_RETURN;
    if (intrinsic_of(ir_callee(call)).properties & INTRINSIC_ONLY_READS)
        return call->type->kind == IR_TYPE_VOID;
    return (ir_call_traits(call) & harmless) != harmless;
}

bool instruction_has_effects(const IrValue *instruction)
{
    switch (instruction->op) {
    case OP_CALL:
        return call_has_effects(instruction);
    case OP_LOAD:
        return instruction->flags & (IR_VOLATILE | IR_ATOMIC);
    case OP_STORE:
    case OP_FENCE:
    case OP_CMPXCHG:
    case OP_ATOMICRMW:
    case OP_VA_ARG:
    case OP_LANDINGPAD:
        return true;
    default:
        return op_ends_block(instruction->op) || op_is_funclet(instruction->op);
    }
}
