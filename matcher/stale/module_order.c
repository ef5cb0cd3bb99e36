#include "matcher/stale/library.h"
#include "matcher/stale/order.h"

/* Gathers one list of distinct definitions after another. A stamp equal to `round` means "seen for
 * this list", which saves clearing the stamps. */
typedef struct {
    Arena *arena;
    uint32_t round, *function_stamps, *constant_stamps;
    IrConstants stack;
    Nodes list;
} Gatherer;

static void add_definition(Gatherer *gatherer, const IrFunction *function)
{
    if (!function || !function->is_definition ||
        gatherer->function_stamps[function->index] == gatherer->round)
        return;
    gatherer->function_stamps[function->index] = gatherer->round;
    vec_push(gatherer->arena, &gatherer->list, (uint32_t)function->index);
}

static void stack_unseen(Gatherer *gatherer, IrConstants constants)
{
    vec_each (constant, &constants) {
        if (gatherer->constant_stamps[(*constant)->index] == gatherer->round)
            continue;
        gatherer->constant_stamps[(*constant)->index] = gatherer->round;
        vec_push(gatherer->arena, &gatherer->stack, *constant);
    }
}

/* Last mention first, as in LLVM. */
static void add_mentioned(Gatherer *gatherer, IrConstants constants)
{
    stack_unseen(gatherer, constants);
    while (gatherer->stack.len > 0) {
        const IrConstant *constant = gatherer->stack.items[--gatherer->stack.len];
        if (constant->function)
            add_definition(gatherer, constant->function);
        else
            stack_unseen(gatherer, constant->operands);
    }
}

static Nodes take_list(Gatherer *gatherer)
{
    Nodes list = {NEW_ARRAY(gatherer->arena, uint32_t, gatherer->list.len), gatherer->list.len};
    if (list.len > 0)
        memcpy(list.items, gatherer->list.items, list.len * sizeof *list.items);
    gatherer->list.len = 0;
    gatherer->round++;
    return list;
}

static Nodes gather_roots(Gatherer *gatherer, const IrModule *module)
{
    vec_each (function, &module->functions)
        if ((*function)->linkage != IR_LINKAGE_LOCAL)
            add_definition(gatherer, *function);
    vec_each (target, &module->alias_targets)
        add_definition(gatherer, (*target)->function);
    add_mentioned(gatherer, module->initializers);
    return take_list(gatherer);
}

/* A function's calls are the start of its references. */
static void gather_edges(Gatherer *gatherer, const IrModule *module, Nodes *references,
                         Nodes *calls)
{
    Nodes library = library_definitions(gatherer->arena, module);
    for (size_t i = 0; i < module->functions.len; i++) {
        const IrFunction *function = module->functions.items[i];
        if (!function->is_definition)
            continue;
        vec_each (call, &function->calls)
            add_definition(gatherer, call->callee);
        calls[i].len = gatherer->list.len;
        add_mentioned(gatherer, function->operands);
        vec_each (index, &library)
            add_definition(gatherer, module->functions.items[*index]);
        references[i] = take_list(gatherer);
        calls[i].items = references[i].items;
    }
}

Members order_by_module(Arena *arena, const Roster *roster)
{
    const IrModule *module = roster->module;
    size_t count = module->functions.len;
    Arena scratch = {0};
    Gatherer gatherer = {&scratch, 1, NEW_ARRAY(&scratch, uint32_t, count),
                         NEW_ARRAY(&scratch, uint32_t, module->constant_count)};
    Nodes *references = NEW_ARRAY(&scratch, Nodes, count);
    Nodes *calls = NEW_ARRAY(&scratch, Nodes, count);
    gather_edges(&gatherer, module, references, calls);

    /* The second search splits each cycle of references into cycles of calls. */
    Nodes nodes = gather_roots(&gatherer, module);
    nodes = graph_components(&scratch, (Graph){references, count}, nodes, LAST_LEFT_FIRST).nodes;
    nodes = graph_components(&scratch, (Graph){calls, count}, nodes, LAST_LEFT_FIRST).nodes;

    Members order = {0};
    for (size_t i = nodes.len; i-- > 0;)
        vec_push(arena, &order, &roster->members.items[nodes.items[i]]);
    arena_free(&scratch);
    return order;
}
