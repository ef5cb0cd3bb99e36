#include "matcher/stale/graph.h"

#include <stdbool.h>

typedef struct {
    uint32_t number; /* From 1, in the order of entry; 0 until then. */
    uint32_t low;    /* The least number known to be reachable that is in no component yet. */
    uint32_t next_edge;
    bool is_placed;
} Mark;

typedef struct {
    Arena *arena;
    Graph graph;
    MemberOrder order;
    Mark *marks;
    uint32_t entered;
    Nodes path, pending;
    Components found;
} Search;

int node_order(const void *a, const void *b)
{
    return ORDER_OF(*(const uint32_t *)a, *(const uint32_t *)b);
}

static void enter(Search *search, uint32_t node)
{
    search->marks[node].number = search->marks[node].low = ++search->entered;
    vec_push(search->arena, &search->path, node);
    if (search->order == LAST_ENTERED_FIRST)
        vec_push(search->arena, &search->pending, node);
}

static void take_component(Search *search, uint32_t first_number)
{
    Nodes *pending = &search->pending;
    while (pending->len > 0 && search->marks[*vec_last(pending)].number >= first_number) {
        uint32_t function = pending->items[--pending->len];
        search->marks[function].is_placed = true;
        vec_push(search->arena, &search->found.nodes, function);
    }
    vec_push(search->arena, &search->found.ends, (uint32_t)search->found.nodes.len);
}

static void leave(Search *search)
{
    uint32_t node = search->path.items[--search->path.len];
    if (search->order == LAST_LEFT_FIRST)
        vec_push(search->arena, &search->pending, node);
    if (search->marks[node].low == search->marks[node].number)
        take_component(search, search->marks[node].number);
}

/* An edge to a new node is looked at twice: to enter the node, and once it has been left. */
static void step(Search *search)
{
    uint32_t node = *vec_last(&search->path);
    Mark *mark = &search->marks[node];
    const Nodes *successors = &search->graph.successors[node];
    if (mark->next_edge == successors->len) {
        leave(search);
        return;
    }
    uint32_t successor = successors->items[mark->next_edge];
    const Mark *reached = &search->marks[successor];
    if (reached->number == 0) {
        enter(search, successor);
        return;
    }
    if (!reached->is_placed)
        mark->low = MIN_OF(mark->low, reached->low);
    mark->next_edge++;
}

Components graph_components(Arena *arena, Graph graph, Nodes roots, MemberOrder order)
{
    Search search = {arena, graph, order, NEW_ARRAY(arena, Mark, graph.node_count)};
    vec_each (root, &roots) {
        if (search.marks[*root].number == 0)
            enter(&search, *root);
        while (search.path.len > 0)
            step(&search);
    }
    return search.found;
}
