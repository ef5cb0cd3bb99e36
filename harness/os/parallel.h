/* Shares a loop among short-lived threads. For work that starts no process. */
#ifndef HARNESS_OS_PARALLEL_H
#define HARNESS_OS_PARALLEL_H
#include <stddef.h>

enum { PARALLEL_MAX_THREADS = 32 };

/* `thread` is below PARALLEL_MAX_THREADS, and no two calls that overlap have the same. */
typedef void ParallelStep(void *context, unsigned thread, size_t index);

/* Calls `step` for each index below `count` on up to `threads` threads, the caller's among them,
 * and returns when all have ended. */
void parallel_for(size_t count, unsigned threads, ParallelStep *step, void *context);
#endif
