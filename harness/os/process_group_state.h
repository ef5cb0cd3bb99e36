/* The inside of a ProcessGroup, for the modules that start, watch and end its processes. */
#ifndef HARNESS_OS_PROCESS_GROUP_STATE_H
#define HARNESS_OS_PROCESS_GROUP_STATE_H
#include "harness/os/spawn.h"
#include "harness/os/spawn_observer.h"

#include <pthread.h>

/* Linux no longer enforces this limit, yet every descendant inherits it and anyone may read it.
 * Set to the group's id, it marks a process as a worker's whatever group it moves to. */
#define MARK_RESOURCE RLIMIT_LOCKS

struct ProcessGroup {
    /* The id of a child that ended at once and is not reaped until the worker finishes. It keeps
     * the id from being used again, and spares programs from leading a group, which would change
     * what setsid does. */
    pid_t group;
    struct rlimit mark;
    uint64_t changed_signals; /* Bit n - 1 is set if relit ignores or handles signal n. */
    pthread_mutex_t lock;     /* Held during a spawn, and while the worker is suspended. */
    bool has_spawned;         /* Since the last sweep. */
    int empty_input;          /* A pipe that has no writer. */
    int orphans;              /* The kernel's list of relit's orphans; negative without one. */
    const SpawnObserver *observer;
    ProcessLauncher *launcher;
};

typedef VEC(pid_t) Pids;

/* As for execve: C strings, and NULL after them. */
char **process_string_array(Arena *arena, StrList words);

/* Makes the child whose id is the worker's group. Returns 0 or an errno value. */
int process_found_group(pid_t *group);

/* Opens what `orphans` holds. */
int process_open_orphans(void);
/* Reaps the worker's orphans that have ended, which until then would seem to be alive. `own` are
 * the children that the caller is waiting for. */
void process_reap_orphans(const ProcessGroup *worker, Pids own);
#endif
