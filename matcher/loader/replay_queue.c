#include "matcher/loader/replay_queue.h"

static bool has_lower_priority(ReplayPriority a, ReplayPriority b)
{
    if (a.entries != b.entries)
        return a.entries < b.entries;
    return a.lines != b.lines ? a.lines > b.lines : a.guid < b.guid;
}

static void sift_up(ReplayQueueItem *heap, size_t hole, ReplayQueueItem item)
{
    while (hole > 0 && has_lower_priority(heap[(hole - 1) / 2].priority, item.priority)) {
        heap[hole] = heap[(hole - 1) / 2];
        hole = (hole - 1) / 2;
    }
    heap[hole] = item;
}

void replay_queue_add(Arena *arena, ReplayQueue *queue, const void *task, ReplayPriority priority)
{
    ReplayQueueItem item = {priority, task};
    vec_push(arena, queue, item);
    sift_up(queue->items, queue->len - 1, item);
}

/* The hole sinks to a leaf, rightwards on a tie, and the last item rises from there. Calls of
 * equal priority then come out as they do from the heap of an LLVM built with libstdc++. */
static void remove_top(ReplayQueueItem *heap, size_t remaining)
{
    size_t hole = 0;
    for (size_t child; (child = 2 * hole + 1) < remaining; hole = child) {
        if (child + 1 < remaining &&
            !has_lower_priority(heap[child + 1].priority, heap[child].priority))
            child++;
        heap[hole] = heap[child];
    }
    sift_up(heap, hole, heap[remaining]);
}

const void *replay_queue_take(ReplayQueue *queue)
{
    if (queue->len == 0)
        return NULL;
    const void *task = queue->items[0].task;
    remove_top(queue->items, --queue->len);
    return task;
}
