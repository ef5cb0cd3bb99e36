/* Waits on a pipeline's processes and pipes together. Whatever a worker waits for, it waits here,
 * so that no pipe is left to fill and a cancellation is always seen. */
#ifndef HARNESS_OS_PUMP_H
#define HARNESS_OS_PUMP_H
#include "harness/os/spawn.h"

#include <poll.h>

typedef struct Watch Watch;
struct Watch {
    int fd;              /* Waited on for reading; negative once there is nothing to wait for. */
    bool paused;         /* Not waited on for now. */
    bool is_for_writing; /* Waited on for writing instead. */
    pid_t pid;           /* The child that `fd` stands for, if it does. */
    /* `events` are poll's. Returns 0, or an errno value that stops the pump for good. */
    int (*ready)(Watch *watch, int events);
};

typedef struct {
    Arena *arena;
    ProcessGroup *worker;
    const Cancel *cancel;
    VEC(Watch *) watches;
    VEC(struct pollfd) waits;
    int error; /* Why it has stopped; ECANCELED for a cancellation. */
} Pump;

void pump_add(Pump *pump, Watch *watch);

/* Waits until something is ready, or `also` is, and serves every watch that is. `also` may have a
 * negative descriptor. Returns the pump's error. */
int pump_step(Pump *pump, struct pollfd also);
/* Serves what is ready now, and returns whether anything was. */
bool pump_step_at_once(Pump *pump);
#endif
