#include "harness/os/process_group_state.h"

#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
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

void process_ignore_write_signals(void)
{
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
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

/* close_range has these flags since Linux 5.11, and a sandbox may refuse it. */
static int take_own_table(Arena *arena)
{
    if (close_range(STDERR_FILENO + 1, ~0u, CLOSE_RANGE_CLOEXEC | OWN_TABLE) == 0)
        return 0;
    if (OWN_TABLE)
        unshare(CLONE_FILES);
    FolderEntries open_files;
    int error = file_list(arena, STR("/proc/thread-self/fd"), &open_files);
    uint32_t fd;
    vec_each (entry, &open_files)
        if (str_to_u32(entry->name, &fd) && fd > STDERR_FILENO)
            fcntl((int)fd, F_SETFD, FD_CLOEXEC);
    return error;
}

int process_group_start(Arena *arena, ProcessGroup **started)
{
    ProcessGroup *worker = NEW(arena, ProcessGroup);
    int error = take_own_table(arena);
    occupy_standard_descriptors();
    if (!error)
        error = open_empty_input(&worker->empty_input);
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

void process_group_finish(ProcessGroup *worker)
{
    waitpid(worker->group, NULL, __WALL);
    close(worker->empty_input);
    if (worker->orphans >= 0)
        close(worker->orphans);
    pthread_mutex_destroy(&worker->lock);
}

void process_group_suspend(ProcessGroup *worker)
{
    pthread_mutex_lock(&worker->lock);
    kill(-worker->group, SIGSTOP);
}

void process_group_resume(ProcessGroup *worker)
{
    kill(-worker->group, SIGCONT);
    pthread_mutex_unlock(&worker->lock);
}

void process_group_observe(ProcessGroup *worker, const SpawnObserver *observer)
{
    worker->observer = observer;
}

void process_group_delegate(ProcessGroup *worker, ProcessLauncher *launcher)
{
    worker->launcher = launcher;
}

pid_t process_group_id(const ProcessGroup *worker)
{
    return worker->group;
}

void process_group_forget_child(const ProcessGroup *worker, pid_t child)
{
    worker->launcher->forget(worker->launcher, child);
}

bool process_group_has_launcher(const ProcessGroup *worker)
{
    return worker->launcher;
}

int process_group_empty_input(const ProcessGroup *worker)
{
    return worker->empty_input;
}
