#include "harness/run/crew.h"

#include "base/machine.h"
#include "base/text.h"
#include "harness/run/session.h"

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

int crew_open(Crew *crew, Display *display, double slow_after)
{
    *crew = (Crew){.display = display, .slow_after = slow_after, .lock = PTHREAD_MUTEX_INITIALIZER};
    /* A closed pipe or a full file is an error to report. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    sigset_t watched = watched_signals();
    pthread_sigmask(SIG_BLOCK, &watched, &crew->old_mask);
    process_adopt_orphans();
    crew->signal_fd = signalfd(-1, &watched, SFD_CLOEXEC | SFD_NONBLOCK);
    crew->idle_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    return crew->signal_fd < 0 || crew->idle_fd < 0 ? errno : 0;
}

static double now_while_locked(const Crew *crew)
{
    return machine_now() - crew->suspended;
}

double crew_now(Crew *crew)
{
    pthread_mutex_lock(&crew->lock);
    double now = now_while_locked(crew);
    pthread_mutex_unlock(&crew->lock);
    return now;
}

void crew_stop(Crew *crew, StopReason reason)
{
    pthread_mutex_lock(&crew->lock);
    if (crew->stop == STOP_NONE)
        crew->stop = reason;
    vec_each (worker, &crew->workers)
        raise_cancel(&(*worker)->cancel);
    pthread_mutex_unlock(&crew->lock);
}

static void stop_for_trouble(Crew *crew, int error)
{
    pthread_mutex_lock(&crew->lock);
    crew->trouble = error;
    pthread_mutex_unlock(&crew->lock);
    crew_stop(crew, STOP_TROUBLE);
}

void crew_restart(Crew *crew)
{
    if (crew->signal)
        return;
    crew->stop = STOP_NONE;
    vec_each (worker, &crew->workers)
        lower_cancel(&(*worker)->cancel);
}

/* Tests have process groups of their own, which the terminal's Ctrl-Z does not reach. */
static void suspend(Crew *crew)
{
    display_try_refresh(crew->display, false);
    pthread_mutex_lock(&crew->lock);
    double before = machine_now();
    vec_each (worker, &crew->workers)
        if ((*worker)->processes)
            process_worker_suspend((*worker)->processes);
    raise(SIGSTOP);
    vec_each (worker, &crew->workers)
        if ((*worker)->processes)
            process_worker_resume((*worker)->processes);
    crew->suspended += machine_now() - before;
    pthread_mutex_unlock(&crew->lock);
}

static void interrupt(Crew *crew, int number)
{
    if (!crew->signal) {
        crew->signal = number;
        crew->signalled = machine_now();
        crew_stop(crew, STOP_SIGNAL);
    } else if (crew->busy > 0 && machine_now() - crew->signalled > echo_seconds) {
        process_kill_descendants();
        _exit(EXIT_SIGNAL_BASE + number);
    }
}

static void take_signals(Crew *crew)
{
    struct signalfd_siginfo info;
    while (read(crew->signal_fd, &info, sizeof info) == (ssize_t)sizeof info)
        if (info.ssi_signo == SIGTSTP)
            suspend(crew);
        else
            interrupt(crew, (int)info.ssi_signo);
}

static bool name_slow_test(Crew *crew, const WorkerClock *clock, double running)
{
    Arena scratch = {0};
    Buf line = buf_new(&scratch);
    buf_add(&line, STR("SLOW: "));
    text_add_one_line(&line, clock->name);
    buf_printf(&line, " (still running after %.0f s)\n", running);
    bool is_shown = display_try_message(crew->display, buf_str(&line));
    arena_free(&scratch);
    return is_shown;
}

static void check_clocks(Crew *crew)
{
    pthread_mutex_lock(&crew->lock);
    double now = now_while_locked(crew);
    vec_each (worker, &crew->workers) {
        WorkerClock *clock = &(*worker)->clock;
        double running = now - clock->started;
        if (clock->name.len == 0)
            continue;
        if (clock->timeout > 0 && running >= clock->timeout) {
            clock->ran_out = true;
            raise_cancel(&(*worker)->cancel);
        } else if (clock->next_notice > 0 && running >= clock->next_notice &&
                   name_slow_test(crew, clock, running)) {
            clock->next_notice = running * 3;
        }
    }
    pthread_mutex_unlock(&crew->lock);
    if (crew->deadline > 0 && now >= crew->deadline)
        crew_stop(crew, STOP_MAX_TIME);
}

static void keep_watch(Crew *crew)
{
    while (crew->busy > 0) {
        struct pollfd events[] = {{crew->signal_fd, POLLIN}, {crew->idle_fd, POLLIN}};
        poll(events, COUNT_OF(events), TICK_MILLISECONDS);
        take_signals(crew);
        eventfd_t finished;
        if (eventfd_read(crew->idle_fd, &finished) == 0)
            crew->busy -= (uint32_t)finished;
        if (crew->busy > 0) {
            check_clocks(crew);
            display_try_refresh(crew->display, true);
        }
    }
}

static void publish_processes(Worker *worker, ProcessWorker *processes)
{
    pthread_mutex_lock(&worker->crew->lock);
    worker->processes = processes;
    pthread_mutex_unlock(&worker->crew->lock);
}

static void *work(void *argument)
{
    Worker *worker = argument;
    Crew *crew = worker->crew;
    ProcessWorker *processes;
    int error = process_worker_start(&worker->kept, &processes);
    if (error) {
        stop_for_trouble(crew, error);
    } else {
        publish_processes(worker, processes);
        crew->task(worker, crew->context);
        publish_processes(worker, NULL);
        process_worker_finish(processes);
    }
    arena_reset(&worker->arena);
    eventfd_write(crew->idle_fd, 1);
    return NULL;
}

/* All are hired before any starts, since a thread shares only the descriptors that precede it. */
static int hire(Crew *crew, uint32_t count)
{
    while (crew->workers.len < count) {
        Worker *worker = NEW(&crew->arena, Worker);
        *worker = (Worker){crew, (uint32_t)crew->workers.len,
                           .cancel.fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)};
        if (worker->cancel.fd < 0)
            return errno;
        vec_push(&crew->arena, &crew->workers, worker);
    }
    return 0;
}

void crew_run(Crew *crew, uint32_t count, CrewTask *task, void *context)
{
    take_signals(crew);
    if (crew_is_stopping(crew))
        return;
    crew->task = task;
    crew->context = context;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    uint32_t started = 0;
    int error = hire(crew, count);
    while (!error && started < count) {
        Worker *worker = crew->workers.items[started];
        error = pthread_create(&worker->thread, &attributes, work, worker);
        started += !error;
    }
    pthread_attr_destroy(&attributes);
    if (error)
        stop_for_trouble(crew, error);
    crew->busy = started;
    keep_watch(crew);
    for (uint32_t i = 0; i < started; i++)
        pthread_join(crew->workers.items[i]->thread, NULL);
}

void crew_close(Crew *crew)
{
    take_signals(crew);
    vec_each (worker, &crew->workers) {
        close((*worker)->cancel.fd);
        arena_free(&(*worker)->arena);
        arena_free(&(*worker)->kept);
    }
    close(crew->signal_fd);
    close(crew->idle_fd);
    arena_free(&crew->arena);
    pthread_sigmask(SIG_SETMASK, &crew->old_mask, NULL);
}

void worker_start_clock(Worker *worker, Str name, double timeout)
{
    Crew *crew = worker->crew;
    pthread_mutex_lock(&crew->lock);
    worker->clock = (WorkerClock){name, now_while_locked(crew), timeout, crew->slow_after};
    pthread_mutex_unlock(&crew->lock);
}

bool worker_stop_clock(Worker *worker)
{
    pthread_mutex_lock(&worker->crew->lock);
    bool ran_out = worker->clock.ran_out;
    worker->clock = (WorkerClock){0};
    if (!crew_is_stopping(worker->crew))
        lower_cancel(&worker->cancel);
    pthread_mutex_unlock(&worker->crew->lock);
    return ran_out;
}
