/* The strongly connected components of a directed graph, by Tarjan's search. Takes linear time,
 * and no more stack for a long path than for a short one. */
#ifndef MATCHER_STALE_GRAPH_H
#define MATCHER_STALE_GRAPH_H
#include "base/vec.h"

#include <stdint.h>

typedef VEC(uint32_t) Nodes;

/* Rising, for `vec_sort`. */
int node_order(const void *a, const void *b);

typedef struct {
    const Nodes *successors; /* Of each node, in the order in which they are followed. */
    size_t node_count;
} Graph;

/* Which member of a component is listed first. */
typedef enum { LAST_ENTERED_FIRST, LAST_LEFT_FIRST } MemberOrder;

typedef struct {
    Nodes nodes; /* Component after component, each after all that it leads to. */
    Nodes ends;  /* Where in `nodes` each component ends. */
} Components;

/* Covers only what the roots lead to. */
Components graph_components(Arena *arena, Graph graph, Nodes roots, MemberOrder order);
#endif
