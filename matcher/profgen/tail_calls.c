#include "matcher/profgen/tail_calls.h"

/* A call or a tail call, with the functions that it was seen to enter. */
typedef struct {
    InstructionId instruction;
    VEC(const BinaryFunction *) targets;
} Transfer;

typedef struct {
    VEC(const Transfer *) tail_calls;
    bool is_tail_called, being_searched;
} Node;

/* The ways from somewhere to a function. The only one is kept as a list of its jumps. */
typedef struct Route Route;
struct Route {
    unsigned ways;      /* Counting stops once there are several. */
    InstructionId jump; /* The first; EXTERNAL on arrival. */
    const Route *onward;
};

static const Route no_route = {.ways = 0}, arrival = {.ways = 1};

struct TailCalls {
    Arena *arena;
    const Binary *binary;
    size_t longest_chain;
    Node *nodes;     /* By function. */
    IdMap transfers; /* By instruction. */
    IdMap edges;     /* The set of each transfer's instruction with each target's number. */
    IdMap routes;    /* By the numbers of the two functions. */
};

static uint64_t key_of(uint32_t source, const BinaryFunction *target)
{
    return (uint64_t)source << 32 | target->number;
}

/* `jumper` is the function that makes a tail call, and NULL for a call. */
static void add_edge(TailCalls *graph, InstructionId from, const BinaryFunction *jumper,
                     const BinaryFunction *target)
{
    bool added;
    idmap_insert(graph->arena, &graph->edges, key_of(from, target), &added);
    if (!added)
        return;
    IdEntry *entry = idmap_insert(graph->arena, &graph->transfers, from, &added);
    Transfer *transfer = entry->value = added ? NEW(graph->arena, Transfer) : entry->value;
    transfer->instruction = from;
    vec_push(graph->arena, &transfer->targets, target);
    if (jumper && added)
        vec_push(graph->arena, &graph->nodes[jumper->number].tail_calls, transfer);
    graph->nodes[target->number].is_tail_called |= jumper != NULL;
}

/* As in LLVM, a conditional jump is never taken for a tail call. */
static void learn_branch(TailCalls *graph, InstructionId from, InstructionId to)
{
    Flow flow = code_flow(&graph->binary->code, from);
    if (flow != FLOW_CALL && flow != FLOW_JUMP && flow != FLOW_INDIRECT_JUMP)
        return;
    const BinaryFunction *source = binary_function_at(graph->binary, from);
    const BinaryFunction *target = binary_function_at(graph->binary, to);
    if (source && target && (flow == FLOW_CALL || source != target))
        add_edge(graph, from, flow == FLOW_CALL ? NULL : source, target);
}

TailCalls *tail_calls_learn(Arena *arena, const Binary *binary, const Counts *counts,
                            size_t longest_chain)
{
    TailCalls *graph = NEW(arena, TailCalls);
    *graph = (TailCalls){arena, binary, MIN_OF(longest_chain, TAIL_CALLS_MAX_CHAIN),
                         NEW_ARRAY(arena, Node, binary->functions.by_name.len)};
    PairCounts branches = {0};
    vec_each (entry, &counts->tables) {
        vec_each (branch, &((const CountTable *)entry->value)->branches)
            idmap_insert(arena, &branches, branch->key, NULL);
    }
    SortedPairs sorted = pair_counts_sorted(arena, &branches);
    vec_each (branch, &sorted)
        learn_branch(graph, pair_first(branch), pair_second(branch));
    return graph;
}

static const Route *route_from(TailCalls *graph, const BinaryFunction *start,
                               const BinaryFunction *goal, size_t chain);

/* Adds the ways that begin with `transfer` to `route`. */
static void explore(TailCalls *graph, const Transfer *transfer, const BinaryFunction *goal,
                    size_t chain, Route *route)
{
    for (size_t i = 0; i < transfer->targets.len && route->ways <= 1; i++) {
        const Route *onward = route_from(graph, transfer->targets.items[i], goal, chain);
        if (onward->ways > 0)
            *route = (Route){route->ways + MIN_OF(onward->ways, 2), transfer->instruction, onward};
    }
}

/* `chain` jumps have led to `start`. Going round a cycle is not another way. */
static const Route *route_from(TailCalls *graph, const BinaryFunction *start,
                               const BinaryFunction *goal, size_t chain)
{
    Node *node = &graph->nodes[start->number];
    if (start == goal)
        return &arrival;
    if (node->being_searched || node->tail_calls.len == 0)
        return &no_route;
    const Route *known = idmap_get(&graph->routes, key_of(start->number, goal));
    if (known || chain == graph->longest_chain)
        return known ? known : &no_route;
    Route *route = NEW(graph->arena, Route);
    node->being_searched = true;
    for (size_t i = 0; i < node->tail_calls.len; i++)
        explore(graph, node->tail_calls.items[i], goal, chain + 1, route);
    node->being_searched = false;
    idmap_insert(graph->arena, &graph->routes, key_of(start->number, goal), NULL)->value = route;
    return route;
}

void tail_calls_infer(TailCalls *graph, InstructionId call, const BinaryFunction *callee,
                      Context *out)
{
    if (!callee || !graph->nodes[callee->number].is_tail_called)
        return;
    const Transfer *transfer = idmap_get(&graph->transfers, call);
    if (!transfer || idmap_find(&graph->edges, key_of(call, callee)))
        return;
    Route route = {0};
    explore(graph, transfer, callee, 0, &route);
    if (route.ways != 1)
        return;
    for (const Route *step = route.onward; step != &arrival; step = step->onward)
        vec_push(graph->arena, out, step->jump);
}
