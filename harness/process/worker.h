/* The processes of one thread. They share a process group that is emptied after each test, and
 * carry a mark by which they are found even after they leave it. */
#ifndef HARNESS_PROCESS_WORKER_H
#define HARNESS_PROCESS_WORKER_H
#include "base/str.h"

#include <sys/types.h>

typedef struct ProcessWorker ProcessWorker;

typedef struct {
    pid_t pid;
    Str name;
} LeakedProcess;
typedef VEC(LeakedProcess) LeakedProcesses;

/* Call once, before the first worker starts: makes relit the parent of its tests' orphans. */
void process_adopt_orphans(void);
/* Call once, after the last worker has finished: kills every descendant that is left. */
void process_kill_descendants(void);

/* Call on the thread that will use the worker, once signals are set up. From then on the thread
 * has its own table of descriptors: it shares only those that were open before. Returns 0 or an
 * errno value. */
int process_worker_start(Arena *arena, ProcessWorker **worker);
void process_worker_finish(ProcessWorker *worker);

/* Stops the worker's processes and lets it start no more, until the same thread resumes it. Any
 * thread may call these between the worker's start and its finish. */
void process_worker_suspend(ProcessWorker *worker);
void process_worker_resume(ProcessWorker *worker);

/* A descriptor that reads as an empty pipe. It stays the worker's. */
int process_worker_empty_input(const ProcessWorker *worker);

/* Kills the worker's group, without waiting. */
void process_worker_kill(const ProcessWorker *worker);
/* Kills all that the worker's commands left running, and lists it. */
LeakedProcesses process_worker_sweep(ProcessWorker *worker, Arena *arena);
#endif
