#include "matcher/stale/module_order.h"

#include "matcher/stale/runtime_library.h"

/* Gathers one list of distinct definitions after another. A stamp equal to `round` means "seen for
 * this list", which saves clearing the stamps. */
typedef struct {
    Arena *arena;
    uint32_t round, *function_stamps, *constant_stamps;
    IrConstants stack;
    Nodes list;
} EdgeCollector;

static void add_definition(EdgeCollector *collector, const IrFunction *function)
{
    if (!function || !function->is_definition ||
        collector->function_stamps[function->index] == collector->round)
        return;
    collector->function_stamps[function->index] = collector->round;
    vec_push(collector->arena, &collector->list, (uint32_t)function->index);
}

static void push_unseen(EdgeCollector *collector, IrConstants constants)
{
    vec_each (constant, &constants) {
        if (collector->constant_stamps[(*constant)->index] == collector->round)
            continue;
        collector->constant_stamps[(*constant)->index] = collector->round;
        vec_push(collector->arena, &collector->stack, *constant);
    }
}

/* Last mention first, as in LLVM. */
static void add_mentioned(EdgeCollector *collector, IrConstants constants)
{
    push_unseen(collector, constants);
    while (collector->stack.len > 0) {
        const IrConstant *constant = collector->stack.items[--collector->stack.len];
        if (constant->function)
            add_definition(collector, constant->function);
        else
            push_unseen(collector, constant->operands);
    }
}

static Nodes take_list(EdgeCollector *collector)
{
    Nodes list = {NEW_ARRAY(collector->arena, uint32_t, collector->list.len), collector->list.len};
    if (list.len > 0)
        memcpy(list.items, collector->list.items, list.len * sizeof *list.items);
    collector->list.len = 0;
    collector->round++;
    return list;
}

static Nodes collect_roots(EdgeCollector *collector, const IrModule *module)
{
    vec_each (function, &module->functions)
        if ((*function)->linkage != IR_LINKAGE_LOCAL)
            add_definition(collector, *function);
    vec_each (target, &module->alias_targets)
        add_definition(collector, (*target)->function);
    add_mentioned(collector, module->initializers);
    return take_list(collector);
}

/* A function's calls are the start of its references. */
static void collect_edges(EdgeCollector *collector, const IrModule *module, Nodes *references,
                          Nodes *calls)
{
    Nodes library = library_definitions(collector->arena, module);
    for (size_t i = 0; i < module->functions.len; i++) {
        const IrFunction *function = module->functions.items[i];
        if (!function->is_definition)
            continue;
        vec_each (call, &function->calls)
            add_definition(collector, call->callee);
        calls[i].len = collector->list.len;
        add_mentioned(collector, function->operands);
        vec_each (index, &library)
            add_definition(collector, module->functions.items[*index]);
        references[i] = take_list(collector);
        calls[i].items = references[i].items;
    }
}

ModuleFunctions order_by_module(Arena *arena, const FunctionTable *table)
{
    const IrModule *module = table->module;
    size_t count = module->functions.len;
    Arena scratch = {0};
    EdgeCollector collector = {&scratch, 1, NEW_ARRAY(&scratch, uint32_t, count),
                               NEW_ARRAY(&scratch, uint32_t, module->constant_count)};
    Nodes *references = NEW_ARRAY(&scratch, Nodes, count);
    Nodes *calls = NEW_ARRAY(&scratch, Nodes, count);
    collect_edges(&collector, module, references, calls);

    /* The second search splits each cycle of references into cycles of calls. */
    Nodes nodes = collect_roots(&collector, module);
    nodes = graph_components(&scratch, (Graph){references, count}, nodes, LAST_LEFT_FIRST).nodes;
    nodes = graph_components(&scratch, (Graph){calls, count}, nodes, LAST_LEFT_FIRST).nodes;

    ModuleFunctions order = {0};
    for (size_t i = nodes.len; i-- > 0;)
        vec_push(arena, &order, &table->functions.items[nodes.items[i]]);
    arena_free(&scratch);
    return order;
}
