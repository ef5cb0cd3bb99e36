/* Lets another module watch the system calls of a worker's programs. */
#ifndef HARNESS_PROCESS_TRACER_H
#define HARNESS_PROCESS_TRACER_H
#include "harness/process/worker.h"

typedef struct {
    void *context;
    /* Runs in the child just before execve, in relit's memory and with the worker's thread
     * stopped. It may make only raw system calls that cannot block, and must be marked
     * RUNS_IN_CHILD. Returns 0 or an errno value. */
    int (*before_exec)(void *context);
    /* Passed as the sixth argument of that execve, which a filter must let through. */
    uint64_t exec_cookie;
    /* Runs on the worker's thread after every `before_exec`; `pid` is 0 if the start failed. */
    void (*after_spawn)(void *context, pid_t pid);
    /* Whenever the worker waits and this descriptor is readable, `serve` is called. */
    int fd;
    void (*serve)(void *context);
} ProcessTracer;

/* A sanitizer would take such code for the thread that it shares its memory with. */
#define RUNS_IN_CHILD __attribute__((no_sanitize("address", "thread", "undefined")))

/* Applies to the programs started from now on. NULL ends it. */
void process_worker_trace(ProcessWorker *worker, const ProcessTracer *tracer);
#endif
