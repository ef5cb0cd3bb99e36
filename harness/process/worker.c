#include "harness/process/worker_state.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#if defined(__has_feature)
#if __has_feature(thread_sanitizer)
#define UNDER_THREAD_SANITIZER
#endif
#endif

/* With a shared table, a file that one worker is writing stays open in another's child until its
 * execve, and cannot be run meanwhile (ETXTBSY). ThreadSanitizer knows of only one table. */
#if defined(__SANITIZE_THREAD__) || defined(UNDER_THREAD_SANITIZER)
#define OWN_TABLE 0
#else
#define OWN_TABLE CLOSE_RANGE_UNSHARE
#endif

enum { SIGNAL_COUNT = 64 };

static uint64_t find_changed_signals(void)
{
    uint64_t changed = 0;
    for (int number = 1; number <= SIGNAL_COUNT; number++) {
        struct sigaction action;
        /* glibc will not tell of its own two signals, which make leaves ignored. */
        if (sigaction(number, NULL, &action) != 0 || action.sa_handler != SIG_DFL)
            changed |= UINT64_C(1) << (number - 1);
    }
    return changed;
}

/* A builtin's failed write must be an error of that builtin, and not the end of relit. */
static void block_write_signals(void)
{
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGPIPE);
    sigaddset(&signals, SIGXFSZ);
    pthread_sigmask(SIG_BLOCK, &signals, NULL);
}

/* Were one of relit's own streams closed, a pipe could take its number and be lost in a child. */
static void occupy_standard_descriptors(void)
{
    for (int fd = 0; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0)
            (void)open("/dev/null", O_RDONLY);
}

static int open_empty_input(int *fd)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return errno;
    close(ends[1]);
    *fd = ends[0];
    return 0;
}

int process_worker_start(Arena *arena, ProcessWorker **started)
{
    ProcessWorker *worker = NEW(arena, ProcessWorker);
    close_range(STDERR_FILENO + 1, ~0u, CLOSE_RANGE_CLOEXEC | OWN_TABLE);
    occupy_standard_descriptors();
    block_write_signals();
    int error = open_empty_input(&worker->empty_input);
    if (error)
        return error;
    error = process_found_group(&worker->group);
    if (error) {
        close(worker->empty_input);
        return error;
    }
    getrlimit(MARK_RESOURCE, &worker->mark);
    worker->mark.rlim_cur = (rlim_t)worker->group;
    worker->changed_signals = find_changed_signals();
    worker->orphans = process_open_orphans();
    pthread_mutex_init(&worker->lock, NULL);
    *started = worker;
    return 0;
}

void process_worker_finish(ProcessWorker *worker)
{
    waitpid(worker->group, NULL, __WALL);
    close(worker->empty_input);
    if (worker->orphans >= 0)
        close(worker->orphans);
    pthread_mutex_destroy(&worker->lock);
}

void process_worker_suspend(ProcessWorker *worker)
{
    pthread_mutex_lock(&worker->lock);
    kill(-worker->group, SIGSTOP);
}

void process_worker_resume(ProcessWorker *worker)
{
    kill(-worker->group, SIGCONT);
    pthread_mutex_unlock(&worker->lock);
}

void process_worker_trace(ProcessWorker *worker, const ProcessTracer *tracer)
{
    worker->tracer = tracer;
}

void process_worker_delegate(ProcessWorker *worker, ProcessLauncher *launcher)
{
    worker->launcher = launcher;
}

int process_worker_empty_input(const ProcessWorker *worker)
{
    return worker->empty_input;
}
