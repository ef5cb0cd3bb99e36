/* The calls that wait to be replayed, highest priority first. A zeroed queue is empty. */
#ifndef MATCHER_LOADER_REPLAY_QUEUE_H
#define MATCHER_LOADER_REPLAY_QUEUE_H
#include "base/vec.h"

#include <stdbool.h>
#include <stdint.h>

/* The call with more entries goes first, then that with fewer lines, then the larger GUID. */
typedef struct {
    uint64_t entries;
    size_t lines;
    uint64_t guid;
} ReplayPriority;

typedef struct {
    ReplayPriority priority;
    const void *task;
} ReplayQueueItem;

typedef VEC(ReplayQueueItem) ReplayQueue;

void replay_queue_add(Arena *arena, ReplayQueue *queue, const void *task, ReplayPriority priority);

/* NULL once the queue is empty. */
const void *replay_queue_take(ReplayQueue *queue);
#endif
