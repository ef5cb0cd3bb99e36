#include "matcher/stale/function_table.h"

#include "matcher/ir/guid.h"
#include "matcher/stale/names.h"

static void index_descriptors(Arena *arena, FunctionTable *table)
{
    vec_each (descriptor, &table->module->probe_descriptors) {
        IdEntry *entry = idmap_insert(arena, &table->descriptors, descriptor->guid, NULL);
        if (!entry->value)
            entry->value = descriptor;
    }
}

static ModuleFunction function_new(const FunctionTable *table, const IrFunction *ir)
{
    bool keep_unique = table->profile->keep_unique;
    ModuleFunction function = {ir, name_own(ir, keep_unique), name_selected(ir->name, keep_unique)};
    if (ir->is_definition && table->profile->traits.probe_based)
        function.descriptor = idmap_get(&table->descriptors, guid_of(function.own_name));
    return function;
}

static IdEntry *add_symbol(Arena *arena, FunctionTable *table, Str name, bool *added)
{
    return idmap_insert(arena, &table->symbols, loaded_text_key(table->profile, name), added);
}

/* Where names collide, a symbol as written wins over one whose suffix was cut, and both win over a
 * name from the remapper. */
static void index_symbols(Arena *arena, FunctionTable *table, SampleRemapper *remapper)
{
    bool added;
    vec_each (function, &table->functions) {
        if (function->own_name.len == 0 || function->own_name.len == function->ir->name.len)
            continue;
        IdEntry *entry = add_symbol(arena, table, function->own_name, &added);
        entry->value = added ? function : NULL;
    }
    vec_each (function, &table->functions) {
        if (function->ir->name.len > 0)
            add_symbol(arena, table, function->ir->name, NULL)->value = function;
        Str equivalent = remapper ? sample_remapper_find(remapper, function->own_name) : (Str){0};
        if (equivalent.len == 0)
            continue;
        IdEntry *entry = add_symbol(arena, table, equivalent, &added);
        if (added)
            entry->value = function;
    }
}

FunctionTable function_table_new(Arena *arena, const IrModule *module, const LoadedProfile *profile,
                                 SampleRemapper *remapper)
{
    FunctionTable table = {module, profile};
    index_descriptors(arena, &table);
    vec_reserve(arena, &table.functions, module->functions.len);
    vec_each (function, &module->functions)
        vec_push(arena, &table.functions, function_new(&table, *function));
    index_symbols(arena, &table, remapper);
    return table;
}

const IrProbeDescriptor *function_table_descriptor(const FunctionTable *table,
                                                   const SampleRecord *record)
{
    return idmap_get(&table->descriptors, sample_name_guid(record->name));
}

const SampleRecord *function_table_own_record(const FunctionTable *table,
                                              const ModuleFunction *function)
{
    return sample_find_function(&table->profile->flat, sample_name(function->own_name));
}

IdMap function_table_by_profile_name(Arena *arena, const FunctionTable *table)
{
    IdMap functions = {0};
    vec_each (symbol, &table->symbols)
        if (symbol->value && !function_is_renamed(symbol->value))
            idmap_insert(arena, &functions, symbol->key, NULL)->value = symbol->value;
    vec_each (function, &table->functions) {
        if (!function_is_renamed(function))
            continue;
        uint64_t key = loaded_key(table->profile, function->rename.from);
        IdEntry *entry = idmap_insert(arena, &functions, key, NULL);
        if (!entry->value)
            entry->value = function;
    }
    return functions;
}

bool function_is_eligible(const ModuleFunction *function)
{
    return function->ir->is_definition &&
           ir_function_attribute(function->ir, STR("use-sample-profile"), NULL);
}

bool function_checksum_differs(const ModuleFunction *function, const SampleRecord *record)
{
    /* An imported body may not be the one that the descriptor was made for. */
    if (!function->descriptor || function_is_imported(function))
        return ir_function_attribute(function->ir, STR("profile-checksum-mismatch"), NULL);
    return function->descriptor->checksum != record->checksum;
}
