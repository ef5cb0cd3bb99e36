/* Chooses the tools that get a server, and finds each command its own. */
#ifndef HARNESS_WARM_POOL_H
#define HARNESS_WARM_POOL_H
#include "base/buf.h"
#include "base/map.h"
#include "harness/os/process_group.h"

#include <pthread.h>

/* What the workers of one run have learnt about its tools. */
typedef struct {
    Arena arena;
    IdMap tools;
    StrMap explained; /* A set of programs. */
    size_t servers_per_worker;
    pthread_mutex_t lock;
} WarmToolTable;

/* One worker's servers. Only its own thread may use it, between the worker's start and finish. */
typedef struct WarmPool WarmPool;

WarmPool *warm_pool_open(Arena *arena, WarmToolTable *table, ProcessGroup *worker);
/* Ends every server, and returns whether there was one. Later commands start new ones. */
bool warm_pool_empty(WarmPool *pool);
void warm_pool_close(WarmPool *pool);

typedef struct {
    Str tools;  /* Names apart by commas; empty to have them picked. */
    Buf *notes; /* Gets a line for each named tool that must start normally. */
    size_t forks;
} WarmUse;

/* Applies to the programs that the worker starts from now on. NULL ends it. */
void warm_pool_use(WarmPool *pool, WarmUse *use);
#endif
