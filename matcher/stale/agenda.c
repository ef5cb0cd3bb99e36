#include "matcher/stale/agenda.h"

static bool is_less_urgent(Urgency a, Urgency b)
{
    if (a.entries != b.entries)
        return a.entries < b.entries;
    return a.lines != b.lines ? a.lines > b.lines : a.guid < b.guid;
}

static void rise(AgendaItem *heap, size_t hole, AgendaItem item)
{
    while (hole > 0 && is_less_urgent(heap[(hole - 1) / 2].urgency, item.urgency)) {
        heap[hole] = heap[(hole - 1) / 2];
        hole = (hole - 1) / 2;
    }
    heap[hole] = item;
}

void agenda_add(Arena *arena, Agenda *agenda, const void *task, Urgency urgency)
{
    AgendaItem item = {urgency, task};
    vec_push(arena, agenda, item);
    rise(agenda->items, agenda->len - 1, item);
}

/* The hole sinks to a leaf, rightwards on a tie, and the last item rises from there. Equally
 * urgent calls then come out as they do from the heap of an LLVM built with libstdc++. */
static void remove_top(AgendaItem *heap, size_t remaining)
{
    size_t hole = 0;
    for (size_t child; (child = 2 * hole + 1) < remaining; hole = child) {
        if (child + 1 < remaining && !is_less_urgent(heap[child + 1].urgency, heap[child].urgency))
            child++;
        heap[hole] = heap[child];
    }
    rise(heap, hole, heap[remaining]);
}

const void *agenda_take(Agenda *agenda)
{
    if (agenda->len == 0)
        return NULL;
    const void *task = agenda->items[0].task;
    remove_top(agenda->items, --agenda->len);
    return task;
}
