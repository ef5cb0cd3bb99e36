/* A helper program that outlives the worker that starts it, and that any worker can talk to, one at
 * a time. It has a process group of its own, and the other end of a socket as descriptor 3. */
#ifndef HARNESS_OS_SERVICE_H
#define HARNESS_OS_SERVICE_H
#include "base/cancel.h"
#include "harness/os/env.h"

#include <sys/resource.h>
#include <sys/types.h>

typedef struct {
    int ends[2]; /* relit's and the program's. */
    pid_t pid;   /* 0 until it starts. */
    bool has_shared_settings;
    mode_t old_umask;
    struct rlimit old_limits[RLIM_NLIMITS];
} Service;

/* Call before any worker starts, as workers share only the descriptors that precede them. A
 * function that returns int gives 0 or an errno value. */
int service_prepare(Service *service);
/* The program is looked up in relit's PATH, and its output is added to the file `log`. */
int service_start(Service *service, Arena *arena, StrList args, const Env *env, Str log);

bool service_send(const Service *service, char byte);
/* Returns false if the program has ended or `cancel` is raised. */
bool service_receive(const Service *service, const Cancel *cancel, char *byte);

/* Gives relit, and so its tests, the program's resource limits and this umask until the stop. */
void service_share_settings(Service *service, mode_t mask);

/* Closes the socket, and gives the program time to end by itself; first it is interrupted if it
 * `is_busy`. After that, or soon after a signal to relit, its group is killed. */
void service_stop(Service *service, bool is_busy);
#endif
