#include "harness/os/parallel.h"

#include "base/arena.h"

#include <pthread.h>
#include <stdatomic.h>

/* Many turns for each thread even out steps of unlike lengths. */
enum { TURNS_PER_THREAD = 64 };

typedef struct {
    size_t count, steps_per_turn;
    ParallelStep *step;
    void *context;
    atomic_size_t next;
    atomic_uint threads;
} Loop;

static void *take_turns(void *argument)
{
    Loop *loop = argument;
    unsigned thread = loop->threads++;
    for (size_t first; (first = atomic_fetch_add(&loop->next, loop->steps_per_turn)) < loop->count;)
        for (size_t i = first; i < MIN_OF(first + loop->steps_per_turn, loop->count); i++)
            loop->step(loop->context, thread, i);
    return NULL;
}

void parallel_for(size_t count, unsigned threads, ParallelStep *step, void *context)
{
    size_t wanted = MAX_OF(MIN_OF(MIN_OF(threads, count), PARALLEL_MAX_THREADS), 1), started = 0;
    Loop loop = {count, count / (wanted * TURNS_PER_THREAD) + 1, step, context};
    pthread_t others[PARALLEL_MAX_THREADS];
    while (started + 1 < wanted && pthread_create(&others[started], NULL, take_turns, &loop) == 0)
        started++;
    take_turns(&loop);
    while (started > 0)
        pthread_join(others[--started], NULL);
}
