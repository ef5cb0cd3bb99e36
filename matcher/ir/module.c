#include "matcher/ir/module.h"

const IrFunction *ir_module_function(const IrModule *module, Str name)
{
    const IrConstant *global = strmap_get(&module->globals, name);
    return global ? global->function : NULL;
}

const IrAttribute *ir_attribute_find(const IrAttributes *attributes, Str key)
{
    for (size_t i = attributes->len; i-- > 0;) {
        if (str_eq(attributes->items[i].key, key))
            return &attributes->items[i];
    }
    return NULL;
}

bool ir_function_attribute(const IrFunction *function, Str key, Str *value)
{
    const IrAttribute *last = NULL;
    for (size_t i = function->attribute_groups.len; !last && i-- > 0;)
        last = ir_attribute_find(function->attribute_groups.items[i], key);
    if (last && value)
        *value = last->value;
    return last != NULL;
}
