/* The processes of one thread. They share a process group that is emptied after each test, and
 * carry a mark by which they are found even after they leave it. */
#ifndef HARNESS_OS_PROCESS_GROUP_H
#define HARNESS_OS_PROCESS_GROUP_H
#include "base/str.h"

#include <sys/types.h>

typedef struct ProcessGroup ProcessGroup;

typedef struct {
    pid_t pid;
    Str name;
} LeakedProcess;
typedef VEC(LeakedProcess) LeakedProcesses;

/* Makes a closed pipe or a full file an error to report, and not the end of relit. */
void process_ignore_write_signals(void);
/* Call once, before the first worker starts: makes relit the parent of its tests' orphans. */
void process_adopt_orphans(void);
/* Call once, after the last worker has finished: kills what is left of the tests' processes. Other
 * children, such as a reader of relit's output that the calling shell started, live on. */
void process_kill_descendants(void);

/* Call on the thread that will use the worker, once signals are set up. From then on the thread
 * has its own table of descriptors: it shares only those that were open before. Returns 0 or an
 * errno value, which is ENOSYS for a kernel that is too old. */
int process_group_start(Arena *arena, ProcessGroup **worker);
void process_group_finish(ProcessGroup *worker);

/* Stops the worker's processes and lets it start no more, until the same thread resumes it. Any
 * thread may call these between the worker's start and its finish. */
void process_group_suspend(ProcessGroup *worker);
void process_group_resume(ProcessGroup *worker);

/* The id of its process group, which a process may join to be suspended and killed with it. */
pid_t process_group_id(const ProcessGroup *worker);

/* Whether its programs may be started by a launcher. */
bool process_group_has_launcher(const ProcessGroup *worker);

/* A descriptor that reads as an empty pipe. It stays the worker's. */
int process_group_empty_input(const ProcessGroup *worker);

/* Adds the processes that have outlived their parents and have this pipe open. */
void process_group_find_holders(const ProcessGroup *worker, Arena *arena, int pipe,
                                LeakedProcesses *holders);
/* Kills the worker's group, without waiting. */
void process_group_kill(const ProcessGroup *worker);
/* Kills all that the worker's commands left running, and lists it. */
LeakedProcesses process_group_sweep(ProcessGroup *worker, Arena *arena);
#endif
