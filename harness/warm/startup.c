#include "harness/warm/startup.h"

#include "base/machine.h"
#include "harness/warm/protocol.h"

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <sys/eventfd.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define CANNOT_TRACE "ptrace cannot watch it start"

enum { CALL_STOP = SIGTRAP | 0x80, MAX_CALLS = 100000 };

/* Returns the signal that stopped it, or 0 if it has ended. */
static int wait_for_stop(pid_t pid)
{
    siginfo_t info = {0};
    while (waitid(P_PID, (id_t)pid, &info, WEXITED | WSTOPPED | WNOWAIT) != 0 && errno == EINTR)
        continue;
    return info.si_code == CLD_TRAPPED ? info.si_status : 0;
}

static bool describe_stop(pid_t pid, struct __ptrace_syscall_info *info)
{
    return ptrace(PTRACE_GET_SYSCALL_INFO, pid, sizeof *info, info) > 0;
}

/* A constructor that looks at the arguments then crashes, instead of acting on the wrong ones. The
 * new stack holds argc, then argv. */
static bool poison_argument(pid_t pid)
{
    struct __ptrace_syscall_info info;
    return describe_stop(pid, &info) &&
           ptrace(PTRACE_POKEDATA, pid, info.stack_pointer + 2 * sizeof(long), 1L) == 0;
}

static const char *follow_calls(const CallJudge *judge, double *slept)
{
    double sleep_start = 0;
    for (int stops = 0; stops < 2 * MAX_CALLS; stops++) {
        struct __ptrace_syscall_info info;
        ptrace(PTRACE_SYSCALL, judge->pid, NULL, NULL);
        int signal = wait_for_stop(judge->pid);
        if (signal == SIGSTOP || signal == SIGCONT)
            continue;
        if (signal != CALL_STOP)
            return signal == SIGSEGV ? "it reads its arguments or crashes before main"
                                     : "it does not get as far as main";
        if (!describe_stop(judge->pid, &info))
            return CANNOT_TRACE;
        *slept += sleep_start > 0 ? machine_now() - sleep_start : 0;
        sleep_start = 0;
        if (info.op != PTRACE_SYSCALL_INFO_ENTRY)
            continue;
        if (info.entry.nr == SYS_getpid && info.entry.args[0] == WARM_READY_MARK)
            return NULL;
        const char *obstacle = calls_judge(judge, info.entry.nr, info.entry.args);
        if (obstacle)
            return obstacle;
        if (calls_is_sleep(info.entry.nr))
            sleep_start = machine_now();
    }
    return "it makes too many system calls before main";
}

static double processor_seconds(pid_t pid)
{
    clockid_t clock;
    struct timespec used = {0};
    if (clock_getcpuclockid(pid, &clock) == 0)
        clock_gettime(clock, &used);
    return (double)used.tv_sec + (double)used.tv_nsec / 1e9;
}

static bool keeps_files_open(const CallJudge *judge)
{
    FolderEntries open_files;
    Str folder = str_format(judge->arena, "/proc/%d/fd", judge->pid);
    return file_list(judge->arena, folder, &open_files) != 0 || open_files.len != WARM_SOCKET + 1;
}

static const char *follow(const CallJudge *judge, double *seconds)
{
    pid_t pid = judge->pid;
    if (wait_for_stop(pid) != SIGTRAP ||
        ptrace(PTRACE_SETOPTIONS, pid, NULL, (long)PTRACE_O_TRACESYSGOOD) != 0 ||
        !poison_argument(pid))
        return CANNOT_TRACE;
    *seconds = 0;
    const char *obstacle = follow_calls(judge, seconds);
    if (obstacle)
        return obstacle;
    if (keeps_files_open(judge))
        return "it keeps a file open from before main";
    *seconds += processor_seconds(pid);
    return ptrace(PTRACE_DETACH, pid, NULL, NULL) == 0 ? NULL : CANNOT_TRACE;
}

/* No descriptor shows a ptrace stop, so the worker cannot wait for one and for its Cancel at once.
 */
typedef struct {
    pid_t pid;
    int cancel_fd, done_fd;
} Guard;

static void *kill_if_cancelled(void *argument)
{
    const Guard *guard = argument;
    struct pollfd waits[] = {{guard->cancel_fd, POLLIN}, {guard->done_fd, POLLIN}};
    while (poll(waits, COUNT_OF(waits), -1) < 0 && errno == EINTR)
        continue;
    if (!waits[1].revents)
        kill(guard->pid, SIGKILL);
    return NULL;
}

const char *startup_watch(const CallJudge *judge, const Cancel *cancel, double *seconds)
{
    Guard guard = {judge->pid, cancel ? cancel->fd : -1, eventfd(0, EFD_CLOEXEC)};
    pthread_t thread;
    const char *obstacle = CANNOT_TRACE;
    if (guard.done_fd >= 0 && pthread_create(&thread, NULL, kill_if_cancelled, &guard) == 0) {
        obstacle = follow(judge, seconds);
        eventfd_write(guard.done_fd, 1);
        pthread_join(thread, NULL);
    }
    if (guard.done_fd >= 0)
        close(guard.done_fd);
    if (obstacle)
        kill(judge->pid, SIGKILL);
    return obstacle;
}
