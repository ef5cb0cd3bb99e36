#include "matcher/stale/names.h"

#include <libiberty/demangle.h>

typedef struct demangle_component Component;

/* The demangler recurses, and takes stack in proportion to the symbol. */
enum { MAX_DEMANGLED_SYMBOL = 8192 };

Str name_selected(Str symbol, bool keep_unique)
{
    str_consume_suffix(&symbol, STR(".cfi"));
    return suffix_trim(symbol, keep_unique);
}

Str name_own(const IrFunction *function, bool keep_unique)
{
    Str name = function->name, policy = {0};
    size_t dot = str_find_byte(name, '.');
    if (dot == STR_NOT_FOUND)
        return name;
    ir_function_attribute(function, STR("sample-profile-suffix-elision-policy"), &policy);
    if (policy.len == 0 || str_is(policy, "all"))
        return str_head(name, dot);
    return str_is(policy, "selected") ? name_selected(name, keep_unique) : name;
}

static Component *innermost_name(Component *name)
{
    for (;;) {
        switch (name->type) {
        case DEMANGLE_COMPONENT_QUAL_NAME:
        case DEMANGLE_COMPONENT_LOCAL_NAME:
            name = name->u.s_binary.right;
            break;
        case DEMANGLE_COMPONENT_TEMPLATE:
        case DEMANGLE_COMPONENT_MODULE_ENTITY:
        case DEMANGLE_COMPONENT_TAGGED_NAME:
        case DEMANGLE_COMPONENT_CONST_THIS:
        case DEMANGLE_COMPONENT_VOLATILE_THIS:
        case DEMANGLE_COMPONENT_RESTRICT_THIS:
        case DEMANGLE_COMPONENT_REFERENCE_THIS:
        case DEMANGLE_COMPONENT_RVALUE_REFERENCE_THIS:
            name = name->u.s_binary.left;
            break;
        case DEMANGLE_COMPONENT_DEFAULT_ARG:
            name = name->u.s_unary_num.sub;
            break;
        default:
            return name;
        }
    }
}

static void add_piece(const char *piece, size_t length, void *out)
{
    buf_add(out, (Str){piece, length});
}

static Str function_name(Arena *arena, Str symbol, bool is_qualified)
{
    if (str_starts_with(symbol, STR("__Z")))
        symbol = str_skip(symbol, 1);
    if (!str_starts_with(symbol, STR("_Z")) || symbol.len > MAX_DEMANGLED_SYMBOL)
        return (Str){0};
    void *memory = NULL;
    Component *tree = cplus_demangle_v3_components(str_c(arena, symbol),
                                                   DMGL_PARAMS | DMGL_NO_RECURSE_LIMIT, &memory);
    Component *name =
        tree && tree->type == DEMANGLE_COMPONENT_TYPED_NAME ? tree->u.s_binary.left : NULL;
    Buf text = buf_new(arena);
    bool printed = name && cplus_demangle_print_callback(
                               0, is_qualified ? name : innermost_name(name), add_piece, &text);
    free(memory);
    return printed ? buf_str(&text) : (Str){0};
}

Str name_base(Arena *arena, Str symbol)
{
    return function_name(arena, symbol, false);
}

Str name_qualified(Arena *arena, Str symbol)
{
    return function_name(arena, symbol, true);
}
