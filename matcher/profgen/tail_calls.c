#include "matcher/profgen/tail_calls.h"

typedef struct Node Node;

/* A call or a tail call, with a function that it was seen to enter. */
typedef struct {
    InstructionId instruction;
    Node *target;
} Edge;

/* A function with its tail calls, or a call instruction with its callees. */
struct Node {
    VEC(Edge) edges;
    bool is_tail_called;
    bool excluded; /* Searches do not enter it. */

    /* The last search that reached it, and by which way. */
    uint64_t search;
    Node *previous;
    const Edge *entered_by;
    size_t distance;
};

typedef VEC(const Edge *) Route;

struct TailCalls {
    Arena *arena;
    const Binary *binary;
    size_t longest_route; /* The call and the jumps. */
    Node *functions;      /* By number. */
    IdMap calls;          /* Node by instruction. */
    IdMap edges;          /* The set of each edge's instruction with its function's number. */
    IdMap answers;        /* Route by the same kind of key; NULL if there is not exactly one. */
    uint64_t searches;
    VEC(Node *) queue;
};

static uint64_t key_of(InstructionId from, const BinaryFunction *target)
{
    return (uint64_t)from << 32 | target->number;
}

static Node *node_of_call(TailCalls *graph, InstructionId call)
{
    IdEntry *entry = idmap_insert(graph->arena, &graph->calls, call, NULL);
    return entry->value = entry->value ? entry->value : NEW(graph->arena, Node);
}

/* As in LLVM, a conditional jump is never taken for a tail call. */
static void learn_branch(TailCalls *graph, InstructionId from, InstructionId to)
{
    Flow flow = code_flow(&graph->binary->code, from);
    bool is_call = flow == FLOW_CALL, added;
    if (!is_call && flow != FLOW_JUMP && flow != FLOW_INDIRECT_JUMP)
        return;
    const BinaryFunction *source = binary_function_at(graph->binary, from);
    const BinaryFunction *target = binary_function_at(graph->binary, to);
    if (!source || !target || (!is_call && source == target))
        return;
    idmap_insert(graph->arena, &graph->edges, key_of(from, target), &added);
    if (!added)
        return;
    Node *start = is_call ? node_of_call(graph, from) : &graph->functions[source->number];
    Node *end = &graph->functions[target->number];
    vec_push(graph->arena, &start->edges, (Edge){from, end});
    end->is_tail_called |= !is_call;
}

TailCalls *tail_calls_learn(Arena *arena, const Binary *binary, const Counts *counts,
                            size_t longest_chain)
{
    TailCalls *graph = NEW(arena, TailCalls);
    *graph = (TailCalls){arena, binary, longest_chain + 1,
                         NEW_ARRAY(arena, Node, binary->functions.by_name.len)};
    IdMap seen = {0};
    vec_each (entry, &counts->tables) {
        vec_each (branch, &((const CountTable *)entry->value)->branches)
            idmap_insert(arena, &seen, branch->key, NULL);
    }
    vec_each (branch, &seen)
        learn_branch(graph, pair_first(branch), pair_second(branch));
    return graph;
}

/* Breadth first, over at most `reach` edges, none of which is `avoided`. */
static bool search(TailCalls *graph, Node *start, const Node *goal, size_t reach,
                   const Edge *avoided)
{
    start->search = ++graph->searches;
    start->distance = 0;
    graph->queue.len = 0;
    vec_push(graph->arena, &graph->queue, start);
    for (size_t i = 0; i < graph->queue.len && graph->queue.items[i]->distance < reach; i++) {
        Node *node = graph->queue.items[i];
        vec_each (edge, &node->edges) {
            Node *next = edge->target;
            if (edge == avoided || next->excluded || next->search == graph->searches)
                continue;
            next->search = graph->searches;
            next->previous = node;
            next->entered_by = edge;
            next->distance = node->distance + 1;
            if (next == goal)
                return true;
            vec_push(graph->arena, &graph->queue, next);
        }
    }
    return false;
}

static Route *route_just_found(Arena *arena, const Node *goal)
{
    Route *route = NEW(arena, Route);
    *route = (Route){NEW_ARRAY(arena, const Edge *, goal->distance), goal->distance};
    for (const Node *node = goal; node->distance > 0; node = node->previous)
        route->items[node->distance - 1] = node->entered_by;
    return route;
}

/* Another route leaves this one at some node, and does not come back to the part before it:
 * going round a cycle is not another way. */
static bool has_other_route(TailCalls *graph, Node *start, const Node *goal, const Route *route)
{
    bool found = false;
    Node *node = start;
    for (size_t i = 0; i < route->len && !found; node = route->items[i++]->target) {
        node->excluded = true;
        found = search(graph, node, goal, graph->longest_route - i, route->items[i]);
    }
    start->excluded = false;
    vec_each (edge, route)
        (*edge)->target->excluded = false;
    return found;
}

static Route *only_route(TailCalls *graph, Node *start, const Node *goal)
{
    if (!search(graph, start, goal, graph->longest_route, NULL))
        return NULL;
    Route *route = route_just_found(graph->arena, goal);
    return has_other_route(graph, start, goal, route) ? NULL : route;
}

void tail_calls_infer(TailCalls *graph, InstructionId call, const BinaryFunction *callee,
                      Context *out)
{
    if (!callee || !graph->functions[callee->number].is_tail_called)
        return;
    Node *start = idmap_get(&graph->calls, call);
    if (!start || idmap_find(&graph->edges, key_of(call, callee)))
        return;
    bool added;
    IdEntry *answer = idmap_insert(graph->arena, &graph->answers, key_of(call, callee), &added);
    if (added)
        answer->value = only_route(graph, start, &graph->functions[callee->number]);
    const Route *route = answer->value;
    for (size_t i = 1; route && i < route->len; i++)
        vec_push(graph->arena, out, route->items[i]->instruction);
}
