#include "matcher/loader/profile_order.h"

#include "matcher/loader/profile_graph.h"

typedef struct {
    uint32_t caller, callee;
    uint64_t weight;
    size_t position; /* Breaks ties. */
} CycleEdge;
typedef VEC(CycleEdge) CycleEdges;

/* A node while its cycle is being sorted. */
typedef struct {
    uint32_t cycle;   /* From 1. */
    uint32_t group;   /* Towards the representative of its tree. */
    uint32_t waiting; /* Its callers in the tree that have not been listed. */
    bool is_listed;
    Nodes callees; /* In the tree. */
} CycleNode;

typedef struct {
    Arena *arena;
    const ProfileGraph *calls;
    CycleNode *nodes;
    uint32_t cycle;
} CycleSorter;

static int heavier_first(const void *first, const void *second)
{
    const CycleEdge *a = first, *b = second;
    return a->weight != b->weight ? ORDER_OF(b->weight, a->weight)
                                  : ORDER_OF(a->position, b->position);
}

static CycleEdges edges_within(CycleSorter *sorter, Nodes cycle)
{
    sorter->cycle++;
    vec_each (node, &cycle)
        sorter->nodes[*node] = (CycleNode){sorter->cycle, *node};
    CycleEdges edges = {0};
    vec_each (node, &cycle) {
        Nodes callees = sorter->calls->graph.successors[*node];
        for (size_t i = 0; i < callees.len; i++)
            if (sorter->nodes[callees.items[i]].cycle == sorter->cycle)
                vec_push(sorter->arena, &edges,
                         (CycleEdge){*node, callees.items[i], sorter->calls->weights[*node][i],
                                     edges.len});
    }
    vec_sort(&edges, heavier_first);
    return edges;
}

static uint32_t representative(CycleNode *nodes, uint32_t node)
{
    while (nodes[node].group != node)
        node = nodes[node].group = nodes[nodes[node].group].group;
    return node;
}

/* Keeps the heaviest calls that together join the cycle's functions without closing a loop. */
static void span_tree(CycleSorter *sorter, CycleEdges edges)
{
    CycleNode *nodes = sorter->nodes;
    vec_each (edge, &edges) {
        uint32_t from = representative(nodes, edge->caller);
        uint32_t to = representative(nodes, edge->callee);
        if (from == to)
            continue;
        nodes[to].group = from;
        nodes[edge->callee].waiting++;
        vec_push(sorter->arena, &nodes[edge->caller].callees, edge->callee);
    }
}

static void list_if_ready(CycleSorter *sorter, Nodes *listed, uint32_t node)
{
    if (sorter->nodes[node].is_listed || sorter->nodes[node].waiting > 0)
        return;
    sorter->nodes[node].is_listed = true;
    vec_push(sorter->arena, listed, node);
}

/* Rearranges the cycle in place, callees first. */
static void sort_cycle(CycleSorter *sorter, Nodes cycle)
{
    CycleEdges edges = edges_within(sorter, cycle);
    span_tree(sorter, edges);
    Nodes listed = {0};
    vec_each (edge, &edges)
        list_if_ready(sorter, &listed, edge->caller);
    for (size_t i = 0; i < listed.len; i++) {
        Nodes *callees = &sorter->nodes[listed.items[i]].callees;
        vec_sort(callees, node_order);
        vec_each (callee, callees) {
            sorter->nodes[*callee].waiting--;
            list_if_ready(sorter, &listed, *callee);
        }
        cycle.items[cycle.len - 1 - i] = listed.items[i];
    }
}

static Nodes callees_first(Arena *arena, const ProfileGraph *calls, bool sort_cycles)
{
    Nodes roots = {0};
    for (uint32_t node = 0; node < calls->graph.node_count; node++)
        vec_push(arena, &roots, node);
    Components found = graph_components(arena, calls->graph, roots, LAST_ENTERED_FIRST);
    CycleSorter sorter = {arena, calls, NEW_ARRAY(arena, CycleNode, roots.len)};
    uint32_t start = 0;
    vec_each (end, &found.ends) {
        if (sort_cycles && *end - start > 1)
            sort_cycle(&sorter, (Nodes){found.nodes.items + start, *end - start});
        start = *end;
    }
    return found.nodes;
}

ModuleFunctions order_by_profile(Arena *arena, const FunctionTable *table, bool sort_cycles)
{
    Arena scratch = {0};
    ProfileGraph calls = profile_graph_build(&scratch, table);
    Nodes nodes = callees_first(&scratch, &calls, sort_cycles);
    IdMap functions = function_table_by_profile_name(&scratch, table);
    bool *is_listed = NEW_ARRAY(&scratch, bool, table->functions.len);
    ModuleFunctions order = {0};
    for (size_t i = nodes.len; i-- > 0;) {
        ModuleFunction *function = idmap_get(&functions, calls.keys[nodes.items[i]]);
        if (!function || is_listed[function->ir->index] || !function_is_eligible(function))
            continue;
        is_listed[function->ir->index] = true;
        vec_push(arena, &order, function);
    }
    arena_free(&scratch);
    return order;
}
