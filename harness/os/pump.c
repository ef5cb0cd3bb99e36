#include "harness/os/pump.h"

#include "harness/os/process_group_state.h"

#include <errno.h>

enum { IDLE_MILLISECONDS = 100 };
/* The places in `waits`; the watches follow in their order. */
enum { WAIT_ALSO, WAIT_CANCEL, WAIT_WATCHES };

void pump_add(Pump *pump, Watch *watch)
{
    vec_push(pump->arena, &pump->watches, watch);
}

static void list_waits(Pump *pump, struct pollfd also)
{
    pump->waits.len = 0;
    vec_reserve(pump->arena, &pump->waits, WAIT_WATCHES + pump->watches.len);
    struct pollfd *waits = pump->waits.items;
    waits[WAIT_ALSO] = also;
    waits[WAIT_CANCEL] = (struct pollfd){pump->cancel ? pump->cancel->fd : -1, POLLIN};
    pump->waits.len = WAIT_WATCHES;
    vec_each (watch, &pump->watches)
        waits[pump->waits.len++] = (struct pollfd){(*watch)->paused ? -1 : (*watch)->fd,
                                                   (*watch)->is_for_writing ? POLLOUT : POLLIN};
}

static void serve(Pump *pump)
{
    for (size_t i = 0; i < pump->watches.len && !pump->error; i++) {
        int events = pump->waits.items[WAIT_WATCHES + i].revents;
        if (events)
            pump->error = pump->watches.items[i]->ready(pump->watches.items[i], events);
    }
}

/* Returns how many descriptors were ready. */
static int poll_and_serve(Pump *pump, struct pollfd also, int milliseconds)
{
    if (pump->error)
        return 0;
    list_waits(pump, also);
    int count = poll(pump->waits.items, pump->waits.len, milliseconds);
    if (count < 0 && errno != EINTR)
        pump->error = errno;
    else if (cancel_is_raised(pump->cancel))
        pump->error = ECANCELED;
    else if (count > 0)
        serve(pump);
    return count;
}

static void reap_orphans(const Pump *pump)
{
    Arena arena = {0};
    Pids own = {0};
    vec_each (watch, &pump->watches)
        if ((*watch)->pid > 0 && (*watch)->fd >= 0)
            vec_push(&arena, &own, (*watch)->pid);
    process_reap_orphans(pump->worker, own);
    arena_free(&arena);
}

int pump_step(Pump *pump, struct pollfd also)
{
    while (poll_and_serve(pump, also, IDLE_MILLISECONDS) == 0 && !pump->error)
        reap_orphans(pump);
    return pump->error;
}

bool pump_step_at_once(Pump *pump)
{
    return poll_and_serve(pump, (struct pollfd){.fd = -1}, 0) > 0 && !pump->error;
}
