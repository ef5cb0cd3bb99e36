/* Starts a test's programs. A child has the default signal dispositions, no descriptors but its
 * three streams, and its worker's process group. Functions are for the worker's own thread. */
#ifndef HARNESS_OS_SPAWN_H
#define HARNESS_OS_SPAWN_H
#include "base/cancel.h"
#include "harness/os/env.h"
#include "harness/os/process_group.h"

#include <sys/resource.h>

/* By the convention of shells. */
enum { STATUS_NOT_EXECUTABLE = 126, STATUS_NOT_FOUND = 127 };

/* What a test has asked of the programs that it starts. Zeroed, it asks for nothing. */
typedef struct {
    bool has_umask;
    mode_t umask;
    uint32_t limited; /* A bit for each resource that has a limit, which is both soft and hard. */
    rlim_t limits[RLIM_NLIMITS];
} ProcessSettings;

typedef struct {
    Str program; /* Absolute. */
    StrList args;
    const Env *env;
    Str cwd;
    int fds[3]; /* None may be below 3. */
    const ProcessSettings *settings;
    const Cancel *cancel;
    int server_socket; /* If not 0, the program gets this as descriptor 3. */
    bool is_traced;    /* It stops after its execve, to be traced by the calling thread. */
    Str spelling; /* If not empty, execve gets this for `program`, and a script sees it in $0. */
    bool starts_normally; /* The time that its start takes may decide the test. */
} SpawnRequest;

typedef struct {
    pid_t pid;
    int fd;           /* Readable once the process has ended. */
    bool is_launched; /* By the launcher, and not by execve. */
} Child;

typedef struct {
    int code, signal; /* One at most is not 0. */
} Ending;

/* Another way to start some of a worker's programs. */
typedef struct ProcessLauncher ProcessLauncher;
struct ProcessLauncher {
    /* Returns false to have it started normally. Otherwise `error` is `process_spawn`'s result. */
    bool (*launch)(ProcessLauncher *launcher, Arena *arena, const SpawnRequest *request,
                   Child *child, int *error);
    /* Nothing that this child of its own did can reach a later command of the test. */
    void (*forget)(ProcessLauncher *launcher, pid_t child);
};

/* Applies to the programs started from now on. NULL ends it. */
void process_group_delegate(ProcessGroup *worker, ProcessLauncher *launcher);
/* Passes this on to the worker's launcher. */
void process_group_forget_child(const ProcessGroup *worker, pid_t child);

static inline void process_set_limit(ProcessSettings *settings, unsigned resource, rlim_t limit)
{
    settings->limited |= 1u << resource;
    settings->limits[resource] = limit;
}

/* Returns 0 or an errno value. A child must be given to `process_reap` or to `process_abort`. */
int process_spawn(ProcessGroup *worker, Arena *arena, const SpawnRequest *request, Child *child);
/* The same, without asking the worker's launcher. */
int process_execute(ProcessGroup *worker, Arena *arena, const SpawnRequest *request, Child *child);
/* Takes in a child that something else has started for this thread. On an error it is killed. */
int process_adopt(pid_t pid, Child *child);
/* Waits for the end. */
Ending process_reap(Child child);
/* Kills it first. */
Ending process_abort(Child child);

/* Sends one message with up to three descriptors. Safe between vfork and execve. */
bool process_send_descriptors(int socket, Str message, const int *fds, size_t count);

/* For relit as a program that wraps another: runs a command that inherits all but its environment,
 * and waits for it. Returns 0 or an errno value. */
int process_run_inheriting(Arena *arena, StrList args, const Env *env, Ending *ending);

/* "Segmentation fault" */
const char *process_signal_name(int signal);
#endif
