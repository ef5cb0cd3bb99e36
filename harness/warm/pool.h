/* Chooses the tools that get servers, and finds each command its own.
 *
 * The forks of a server share its addresses and whatever its constructors drew at random. So that
 * a test which compares two runs still sees them differ, a server is not used again in a test
 * unless its last fork has left no trace. */
#ifndef HARNESS_WARM_POOL_H
#define HARNESS_WARM_POOL_H
#include "harness/os/process_group.h"
#include "harness/warm/huge_pages.h"
#include "harness/warm/tool_table.h"

/* What the workers of one run share. */
typedef struct {
    ToolTable tools;
    HugePages huge_pages;
    size_t servers_per_worker;
    atomic_size_t tests, tests_begun;
} WarmRun;

/* One worker's servers. Only its own thread may use it, between the worker's start and finish. */
typedef struct WarmPool WarmPool;

WarmPool *warm_pool_open(Arena *arena, WarmRun *run, ProcessGroup *worker);
/* Ends every server, and returns whether there was one. Later commands start new ones. */
bool warm_pool_empty(WarmPool *pool);
void warm_pool_close(WarmPool *pool);

/* One test's. */
typedef struct {
    Str tools;  /* Names separated by commas; empty to have them picked. */
    Buf *notes; /* Gets a line for each named tool that must start normally. */
    size_t forks;
} WarmUse;

/* Applies to the programs that the worker starts from now on. NULL ends it. */
void warm_pool_use(WarmPool *pool, WarmUse *use);
#endif
