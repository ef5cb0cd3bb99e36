/* The call graph that a profile shows, with each call weighted by its samples. */
#ifndef MATCHER_LOADER_PROFILE_GRAPH_H
#define MATCHER_LOADER_PROFILE_GRAPH_H
#include "matcher/stale/function_table.h"
#include "matcher/stale/graph.h"

/* The nodes are numbered in the order of their names, and each node's successors rise. */
typedef struct {
    Graph graph;
    const uint64_t *keys;           /* Of each node's name. */
    const uint64_t *const *weights; /* Of each node's edges. */
} ProfileGraph;

/* Every eligible function has a node, whether or not the profile names it. */
ProfileGraph profile_graph_build(Arena *arena, const FunctionTable *table);
#endif
