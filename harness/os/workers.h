/* The worker threads, and the watchdog that the main thread keeps over them. The watchdog owns
 * every clock and takes every signal; workers only ever see their Cancel. */
#ifndef HARNESS_OS_WORKERS_H
#define HARNESS_OS_WORKERS_H
#include "base/cancel.h"
#include "harness/os/process_group.h"

#include <pthread.h>
#include <signal.h>

enum { WORKER_POOL_MAX = 900, EXIT_SIGNAL_BASE = 128 };

typedef enum {
    STOP_NONE,
    STOP_SIGNAL,
    STOP_MAX_TIME,
    STOP_MAX_FAILURES,
    STOP_TROUBLE,
    STOP_DONE
} StopReason;

typedef struct WorkerPool WorkerPool;
typedef struct Worker Worker;
typedef void WorkerTask(Worker *worker, void *context);

/* What a worker is being timed on. */
typedef struct {
    Str name; /* Empty while the clock is off. */
    double started, timeout, next_notice;
    bool ran_out;
} WorkerClock;

struct Worker {
    WorkerPool *pool;
    uint32_t index;
    Arena arena; /* For one test. */
    Arena kept;  /* Until the pool closes. */
    Cancel cancel;
    ProcessGroup *processes;
    WorkerClock clock; /* Under the pool's lock. */
    pthread_t thread;
};

/* Called by the watchdog, which must never be kept waiting. */
typedef struct {
    void *context;
    double slow_after; /* Seconds on a clock after which `on_slow` is called; 0 for never. */
    bool (*on_slow)(void *context, Str name, double seconds); /* False to be called again soon. */
    void (*on_tick)(void *context, bool is_about_to_suspend);
} WatchdogObserver;

struct WorkerPool {
    WatchdogObserver observer;
    double deadline; /* By `worker_pool_now`; 0 for none. */
    Arena arena;
    VEC(Worker *) workers;
    pthread_mutex_t lock;
    uint32_t busy;
    _Atomic StopReason stop;
    int signal;       /* The one that stopped the run. */
    double signalled; /* When, by machine_now. */
    int trouble;      /* The errno value that did. */
    double origin;    /* By machine_now. It moves on under Ctrl-Z, which no clock counts. */
    int signal_fd, idle_fd;
    sigset_t old_mask;
    WorkerTask *task;
    void *context;
};

/* From here to `worker_pool_close`, the signals that would end or suspend relit are held for the
 * watchdog. Returns 0 or an errno value. */
int worker_pool_open(WorkerPool *pool, WatchdogObserver observer);
void worker_pool_close(WorkerPool *pool);

/* Calls `task` once on each of `count` threads, and keeps watch until all have returned. */
void worker_pool_run(WorkerPool *pool, uint32_t count, WorkerTask *task, void *context);

/* Cancels what every worker is doing. The first reason stands. */
void worker_pool_stop(WorkerPool *pool, StopReason reason);
static inline bool worker_pool_is_stopping(const WorkerPool *pool)
{
    return pool->stop != STOP_NONE;
}

/* Lets a pool that a limit stopped run again. A signal stands. Call between calls of
 * `worker_pool_run`. */
void worker_pool_restart(WorkerPool *pool);

/* Restarts the pool, sets the time to 0, and stops after `max_seconds` unless that is 0. */
void worker_pool_begin(WorkerPool *pool, double max_seconds);
/* Seconds since then, less those spent suspended. */
double worker_pool_now(WorkerPool *pool);

/* `timeout` is in seconds, or 0 for none. `name` must last until the clock is stopped. */
void worker_start_clock(Worker *worker, Str name, double timeout);
/* Returns whether the time ran out, and lowers the worker's Cancel unless the run is stopping. */
bool worker_stop_clock(Worker *worker);
#endif
