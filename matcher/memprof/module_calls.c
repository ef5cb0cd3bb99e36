#include "matcher/memprof/module_calls.h"

#include "matcher/ir/guid.h"
#include "matcher/ir/suffix.h"

/* The optional parts of an allocator's name, each of which adds a parameter. */
typedef struct {
    bool aligned, nothrow, hinted;
} Variant;

static bool take_integer(Str *type, unsigned least_bits, unsigned most_bits)
{
    uint32_t bits;
    return str_consume(type, STR("i")) && str_to_u32(str_take_while(type, char_is_digit), &bits) &&
           bits >= least_bits && bits <= most_bits;
}

static bool take_pointer(Str *type)
{
    bool is_pointer = str_consume(type, STR("ptr"));
    str_take_while(type, char_is_digit);
    return is_pointer;
}

static bool are_parameters_of(Str type, Variant variant, unsigned least_bits, unsigned most_bits)
{
    return str_consume(&type, STR("(")) && take_integer(&type, least_bits, most_bits) &&
           (!variant.aligned ||
            (str_consume(&type, STR(",")) && take_integer(&type, least_bits, most_bits))) &&
           (!variant.nothrow || (str_consume(&type, STR(",")) && take_pointer(&type))) &&
           str_is(type, variant.hinted ? ",i8)" : ")");
}

static bool is_operator_new(Str name, Str type, bool rehint)
{
    if (!str_consume(&name, STR("_Znwm")) && !str_consume(&name, STR("_Znam")))
        return false;
    Variant variant;
    variant.aligned = str_consume(&name, STR("St11align_val_t"));
    variant.nothrow = str_consume(&name, STR("RKSt9nothrow_t"));
    variant.hinted = rehint && str_consume(&name, STR("12__hot_cold_t"));
    return name.len == 0 && take_pointer(&type) && are_parameters_of(type, variant, 32, UINT32_MAX);
}

static bool is_size_returning_new(Str name, Str type, bool rehint, unsigned bits)
{
    if (!str_consume(&name, STR("__size_returning_new")))
        return false;
    Variant variant = {.aligned = str_consume(&name, STR("_aligned"))};
    variant.hinted = rehint && str_consume(&name, STR("_hot_cold"));
    return name.len == 0 && str_consume(&type, STR("{ptr,")) && take_integer(&type, bits, bits) &&
           str_consume(&type, STR("}")) && are_parameters_of(type, variant, bits, bits);
}

bool memprof_is_allocation(const MemprofCalls *calls, const IrCall *call)
{
    if (!call->callee)
        return false;
    Str name = call->callee->name, type = call->callee->type;
    str_consume(&name, STR("\1"));
    return is_operator_new(name, type, calls->rehint) ||
           is_size_returning_new(name, type, calls->rehint, calls->module->size_bits);
}

static uint64_t guid_through_cache(MemprofCalls *calls, const Str *name, bool is_trimmed)
{
    bool is_new;
    IdEntry *entry =
        idmap_insert(calls->arena, &calls->guids[is_trimmed], (uintptr_t)name, &is_new);
    if (is_new)
        entry->number = guid_of(is_trimmed ? suffix_trim(*name, true) : *name);
    return entry->number;
}

uint64_t memprof_exact_guid(MemprofCalls *calls, const Str *name)
{
    return guid_through_cache(calls, name, false);
}

uint64_t memprof_trimmed_guid(MemprofCalls *calls, const Str *name)
{
    return guid_through_cache(calls, name, true);
}

MemprofStack memprof_chain(MemprofCalls *calls, const IrCall *call, bool with_columns)
{
    calls->chain.len = 0;
    const IrLocation *location = call->kind == IR_CALL_PROBE ? NULL : call->location;
    for (; location; location = location->inlined_at)
        vec_push(calls->arena, &calls->chain,
                 (MemprofFrame){memprof_exact_guid(calls, &location->scope->subprogram->name),
                                ir_line_offset(location), with_columns ? location->column : 0});
    return (MemprofStack){calls->chain.items, calls->chain.len};
}
