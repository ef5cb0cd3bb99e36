#include "matcher/cost/loops.h"

typedef struct {
    IrBlocks predecessors; /* Those that can be reached. */
    size_t next_edge;
    size_t finish; /* Its place in the postorder. */
    bool is_entered, is_in_loop;
    const IrBlock *dominator;
} Node;

static IrBlocks postorder(Arena *arena, const IrBody *body, Node *nodes)
{
    IrBlocks finished = {0}, path = {0};
    vec_push(arena, &path, body->blocks.first);
    while (path.len > 0) {
        IrBlock *block = *vec_last(&path);
        Node *node = &nodes[block->number];
        node->is_entered = true;
        if (node->next_edge == block->last->targets.len) {
            node->finish = finished.len;
            vec_push(arena, &finished, path.items[--path.len]);
            continue;
        }
        IrBlock *target = block->last->targets.items[node->next_edge++];
        vec_push(arena, &nodes[target->number].predecessors, block);
        if (!nodes[target->number].is_entered)
            vec_push(arena, &path, target);
    }
    return finished;
}

static const IrBlock *common_dominator(const Node *nodes, const IrBlock *first,
                                       const IrBlock *second)
{
    while (first != second) {
        if (nodes[first->number].finish < nodes[second->number].finish)
            first = nodes[first->number].dominator;
        else
            second = nodes[second->number].dominator;
    }
    return first;
}

/* Repeats until nothing changes, as Cooper, Harvey and Kennedy describe. */
static void find_dominators(const IrBlock *entry, IrBlocks order, Node *nodes)
{
    nodes[entry->number].dominator = entry;
    for (bool changed = true; changed;) {
        changed = false;
        for (size_t i = order.len; i-- > 0;) {
            if (order.items[i] == entry)
                continue;
            Node *node = &nodes[order.items[i]->number];
            const IrBlock *common = NULL;
            vec_each (from, &node->predecessors) {
                if (nodes[(*from)->number].dominator)
                    common = common ? common_dominator(nodes, common, *from) : *from;
            }
            changed |= common != node->dominator;
            node->dominator = common;
        }
    }
}

/* Marks the blocks from which an edge back to `header` is reached. Returns whether there are any.
 */
static bool mark_loop(Arena *arena, Node *nodes, const IrBlock *header)
{
    Node *start = &nodes[header->number];
    IrBlocks pending = {0};
    vec_each (from, &start->predecessors) {
        if (common_dominator(nodes, header, *from) == header)
            vec_push(arena, &pending, *from);
    }
    start->is_in_loop = pending.len > 0;
    while (pending.len > 0) {
        Node *node = &nodes[pending.items[--pending.len]->number];
        for (size_t i = 0; !node->is_in_loop && i < node->predecessors.len; i++)
            vec_push(arena, &pending, node->predecessors.items[i]);
        node->is_in_loop = true;
    }
    return start->is_in_loop;
}

IrBlocks loops_outermost(Arena *arena, const IrBody *body)
{
    Node *nodes = NEW_ARRAY(arena, Node, body->block_count);
    IrBlocks order = postorder(arena, body, nodes), headers = {0};
    find_dominators(body->blocks.first, order, nodes);
    for (size_t i = order.len; i-- > 0;) {
        if (!nodes[order.items[i]->number].is_in_loop && mark_loop(arena, nodes, order.items[i]))
            vec_push(arena, &headers, order.items[i]);
    }
    return headers;
}
