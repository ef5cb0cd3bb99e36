/* The worker threads, and the watchdog that the main thread keeps over them. The watchdog owns
 * every clock and takes every signal; workers only ever see their Cancel. */
#ifndef HARNESS_RUN_CREW_H
#define HARNESS_RUN_CREW_H
#include "harness/process/cancel.h"
#include "harness/process/worker.h"
#include "harness/report/display.h"

#include <signal.h>

enum { CREW_MAX_WORKERS = 900 };

typedef enum { STOP_NONE, STOP_SIGNAL, STOP_MAX_TIME, STOP_MAX_FAILURES, STOP_TROUBLE } StopReason;

typedef struct Crew Crew;
typedef struct Worker Worker;
typedef void CrewTask(Worker *worker, void *context);

/* What a worker is being timed on. */
typedef struct {
    Str name; /* Empty while the clock is off. */
    double started, timeout, next_notice;
    bool ran_out;
} WorkerClock;

struct Worker {
    Crew *crew;
    uint32_t index;
    Arena arena; /* For one test. */
    Arena kept;  /* Until the crew closes. */
    Cancel cancel;
    ProcessWorker *processes;
    struct WarmPool *warm; /* While it runs a pool's jobs. */
    struct Tracer *tracer; /* Likewise, from the first test that the cache records. */
    WorkerClock clock;     /* Under the crew's lock. */
    pthread_t thread;
};

struct Crew {
    Display *display;
    double slow_after; /* Seconds after which a running test is named; 0 for never. */
    double deadline;   /* By `crew_now`; 0 for none. Set between calls of `crew_run`. */
    Arena arena;
    VEC(Worker *) workers;
    pthread_mutex_t lock;
    uint32_t busy;
    _Atomic StopReason stop;
    int signal;       /* The one that stopped the run. */
    double signalled; /* When, by machine_now. */
    int trouble;      /* The errno value that did. */
    double suspended; /* Seconds spent under Ctrl-Z, which no clock counts. */
    int signal_fd, idle_fd;
    sigset_t old_mask;
    CrewTask *task;
    void *context;
};

/* From here to `crew_close`, the signals that would end or suspend relit are held for the
 * watchdog. Returns 0 or an errno value. */
int crew_open(Crew *crew, Display *display, double slow_after);
void crew_close(Crew *crew);

/* Calls `task` once on each of `count` threads, and keeps watch until all have returned. */
void crew_run(Crew *crew, uint32_t count, CrewTask *task, void *context);

/* Cancels what every worker is doing. The first reason stands. */
void crew_stop(Crew *crew, StopReason reason);
static inline bool crew_is_stopping(const Crew *crew)
{
    return crew->stop != STOP_NONE;
}

/* Lets a crew that a limit stopped run again. A signal stands. Call between calls of `crew_run`. */
void crew_restart(Crew *crew);

/* Seconds, less those spent suspended. */
double crew_now(Crew *crew);

/* `timeout` is in seconds, or 0 for none. `name` must last until the clock is stopped. */
void worker_start_clock(Worker *worker, Str name, double timeout);
/* Returns whether the time ran out, and lowers the worker's Cancel unless the run is stopping. */
bool worker_stop_clock(Worker *worker);
#endif
