#include "matcher/ir/module.h"

const IrFunction *ir_module_function(const IrModule *module, Str name)
{
    const IrConstant *global = strmap_get(&module->globals, name);
    return global ? global->function : NULL;
}

bool ir_function_attribute(const IrFunction *function, Str key, Str *value)
{
    const IrAttribute *last = NULL;
    vec_each (group, &function->attribute_groups) {
        vec_each (attribute, *group) {
            if (str_eq(attribute->key, key))
                last = attribute;
        }
    }
    if (last && value)
        *value = last->value;
    return last != NULL;
}
