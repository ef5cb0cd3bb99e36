/* Lets another module watch the system calls of a worker's programs. */
#ifndef HARNESS_OS_SPAWN_OBSERVER_H
#define HARNESS_OS_SPAWN_OBSERVER_H
#include "harness/os/process_group.h"

typedef struct TracedServer TracedServer;

/* All but `before_exec` are called on the worker's thread. */
typedef struct {
    void *context;
    /* A program is about to start in the folder `cwd`. */
    void (*before_spawn)(void *context, Str cwd);
    /* Runs in the child just before execve, in relit's memory and with the worker's thread
     * stopped. It may make only raw system calls, and must be marked RUNS_IN_CHILD. */
    void (*before_exec)(void *context);
    /* The next program to start is a server, which outlives the test and forks for others. The
     * result is valid until the worker's last test has ended. */
    TracedServer *(*expect_server)(void *context);
    /* Call before each fork of a server that has finished loading: the running test depends on
     * all that the server used until then. The forks need no further set-up to be watched. */
    void (*use_server)(void *context, TracedServer *server);
} SpawnObserver;

/* A sanitizer would take such code for the thread that it shares its memory with. */
#define RUNS_IN_CHILD __attribute__((no_sanitize("address", "thread", "undefined")))

/* Applies to the programs started from now on. NULL ends it. */
void process_group_observe(ProcessGroup *worker, const SpawnObserver *observer);
#endif
