#include "harness/os/workers.h"

#include "base/machine.h"

#include <errno.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/signalfd.h>
#include <unistd.h>

enum { TICK_MILLISECONDS = 100, STACK_BYTES = 16 << 20 };

/* `timeout`, and a shell that forwards signals, deliver one interrupt twice within this time. */
static const double echo_seconds = 1;

static void raise_cancel(Cancel *cancel)
{
    if (!atomic_exchange(&cancel->raised, true))
        eventfd_write(cancel->fd, 1);
}

static void lower_cancel(Cancel *cancel)
{
    eventfd_t count;
    if (atomic_exchange(&cancel->raised, false))
        eventfd_read(cancel->fd, &count);
}

static sigset_t watched_signals(void)
{
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, SIGINT);
    sigaddset(&set, SIGTERM);
    sigaddset(&set, SIGQUIT);
    sigaddset(&set, SIGTSTP);
    struct sigaction hangup;
    sigaction(SIGHUP, NULL, &hangup);
    if (hangup.sa_handler != SIG_IGN) /* As it is under nohup. */
        sigaddset(&set, SIGHUP);
    return set;
}

int worker_pool_open(WorkerPool *pool, WatchdogObserver observer)
{
    *pool = (WorkerPool){observer, .lock = PTHREAD_MUTEX_INITIALIZER};
    process_ignore_write_signals();
    sigset_t watched = watched_signals();
    pthread_sigmask(SIG_BLOCK, &watched, &pool->old_mask);
    process_adopt_orphans();
    pool->signal_fd = signalfd(-1, &watched, SFD_CLOEXEC | SFD_NONBLOCK);
    pool->idle_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    return pool->signal_fd < 0 || pool->idle_fd < 0 ? errno : 0;
}

static double now_while_locked(const WorkerPool *pool)
{
    return machine_now() - pool->origin;
}

double worker_pool_now(WorkerPool *pool)
{
    pthread_mutex_lock(&pool->lock);
    double now = now_while_locked(pool);
    pthread_mutex_unlock(&pool->lock);
    return now;
}

void worker_pool_stop(WorkerPool *pool, StopReason reason)
{
    pthread_mutex_lock(&pool->lock);
    if (pool->stop == STOP_NONE)
        pool->stop = reason;
    vec_each (worker, &pool->workers)
        raise_cancel(&(*worker)->cancel);
    pthread_mutex_unlock(&pool->lock);
}

static void stop_for_trouble(WorkerPool *pool, int error)
{
    pthread_mutex_lock(&pool->lock);
    pool->trouble = error;
    pthread_mutex_unlock(&pool->lock);
    worker_pool_stop(pool, STOP_TROUBLE);
}

void worker_pool_restart(WorkerPool *pool)
{
    if (pool->signal)
        return;
    pool->stop = STOP_NONE;
    vec_each (worker, &pool->workers)
        lower_cancel(&(*worker)->cancel);
}

void worker_pool_begin(WorkerPool *pool, double max_seconds)
{
    worker_pool_restart(pool);
    pool->origin = machine_now();
    pool->deadline = max_seconds;
}

/* Tests have process groups of their own, which the terminal's Ctrl-Z does not reach. */
static void suspend(WorkerPool *pool)
{
    pool->observer.on_tick(pool->observer.context, true);
    pthread_mutex_lock(&pool->lock);
    double before = machine_now();
    vec_each (worker, &pool->workers)
        if ((*worker)->processes)
            process_group_suspend((*worker)->processes);
    raise(SIGSTOP);
    vec_each (worker, &pool->workers)
        if ((*worker)->processes)
            process_group_resume((*worker)->processes);
    pool->origin += machine_now() - before;
    pthread_mutex_unlock(&pool->lock);
}

static void interrupt(WorkerPool *pool, int number)
{
    if (!pool->signal) {
        pool->signal = number;
        pool->signalled = machine_now();
        worker_pool_stop(pool, STOP_SIGNAL);
    } else if (pool->busy > 0 && machine_now() - pool->signalled > echo_seconds) {
        process_kill_descendants();
        _exit(EXIT_SIGNAL_BASE + number);
    }
}

static void take_signals(WorkerPool *pool)
{
    struct signalfd_siginfo info;
    while (read(pool->signal_fd, &info, sizeof info) == (ssize_t)sizeof info)
        if (info.ssi_signo == SIGTSTP)
            suspend(pool);
        else
            interrupt(pool, (int)info.ssi_signo);
}

static void check_clocks(WorkerPool *pool)
{
    pthread_mutex_lock(&pool->lock);
    double now = now_while_locked(pool);
    vec_each (worker, &pool->workers) {
        WorkerClock *clock = &(*worker)->clock;
        double running = now - clock->started;
        if (clock->name.len == 0)
            continue;
        if (clock->timeout > 0 && running >= clock->timeout) {
            clock->ran_out = true;
            raise_cancel(&(*worker)->cancel);
        } else if (clock->next_notice > 0 && running >= clock->next_notice &&
                   pool->observer.on_slow(pool->observer.context, clock->name, running)) {
            clock->next_notice = running * 3;
        }
    }
    pthread_mutex_unlock(&pool->lock);
    if (pool->deadline > 0 && now >= pool->deadline)
        worker_pool_stop(pool, STOP_MAX_TIME);
}

static void keep_watch(WorkerPool *pool)
{
    while (pool->busy > 0) {
        struct pollfd events[] = {{pool->signal_fd, POLLIN}, {pool->idle_fd, POLLIN}};
        poll(events, COUNT_OF(events), TICK_MILLISECONDS);
        take_signals(pool);
        eventfd_t finished;
        if (eventfd_read(pool->idle_fd, &finished) == 0)
            pool->busy -= (uint32_t)finished;
        if (pool->busy > 0) {
            check_clocks(pool);
            pool->observer.on_tick(pool->observer.context, false);
        }
    }
}

static void publish_processes(Worker *worker, ProcessGroup *processes)
{
    pthread_mutex_lock(&worker->pool->lock);
    worker->processes = processes;
    pthread_mutex_unlock(&worker->pool->lock);
}

static void *work(void *argument)
{
    Worker *worker = argument;
    WorkerPool *pool = worker->pool;
    ProcessGroup *processes;
    int error = process_group_start(&worker->kept, &processes);
    if (error) {
        stop_for_trouble(pool, error);
    } else {
        publish_processes(worker, processes);
        pool->task(worker, pool->context);
        publish_processes(worker, NULL);
        process_group_finish(processes);
    }
    arena_reset(&worker->arena);
    eventfd_write(pool->idle_fd, 1);
    return NULL;
}

/* All are made before any starts, since a thread shares only the descriptors that precede it. */
static int add_workers(WorkerPool *pool, uint32_t count)
{
    while (pool->workers.len < count) {
        Worker *worker = NEW(&pool->arena, Worker);
        *worker = (Worker){pool, (uint32_t)pool->workers.len,
                           .cancel.fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)};
        if (worker->cancel.fd < 0)
            return errno;
        vec_push(&pool->arena, &pool->workers, worker);
    }
    return 0;
}

void worker_pool_run(WorkerPool *pool, uint32_t count, WorkerTask *task, void *context)
{
    take_signals(pool);
    if (worker_pool_is_stopping(pool))
        return;
    pool->task = task;
    pool->context = context;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    uint32_t started = 0;
    int error = add_workers(pool, count);
    while (!error && started < count) {
        Worker *worker = pool->workers.items[started];
        error = pthread_create(&worker->thread, &attributes, work, worker);
        started += !error;
    }
    pthread_attr_destroy(&attributes);
    if (error)
        stop_for_trouble(pool, error);
    pool->busy = started;
    keep_watch(pool);
    for (uint32_t i = 0; i < started; i++)
        pthread_join(pool->workers.items[i]->thread, NULL);
}

void worker_pool_close(WorkerPool *pool)
{
    take_signals(pool);
    vec_each (worker, &pool->workers) {
        close((*worker)->cancel.fd);
        arena_free(&(*worker)->arena);
        arena_free(&(*worker)->kept);
    }
    close(pool->signal_fd);
    close(pool->idle_fd);
    arena_free(&pool->arena);
    pthread_sigmask(SIG_SETMASK, &pool->old_mask, NULL);
}

void worker_start_clock(Worker *worker, Str name, double timeout)
{
    WorkerPool *pool = worker->pool;
    pthread_mutex_lock(&pool->lock);
    worker->clock = (WorkerClock){name, now_while_locked(pool), timeout, pool->observer.slow_after};
    pthread_mutex_unlock(&pool->lock);
}

bool worker_stop_clock(Worker *worker)
{
    pthread_mutex_lock(&worker->pool->lock);
    bool ran_out = worker->clock.ran_out;
    worker->clock = (WorkerClock){0};
    if (!worker_pool_is_stopping(worker->pool))
        lower_cancel(&worker->cancel);
    pthread_mutex_unlock(&worker->pool->lock);
    return ran_out;
}
