#include "harness/os/inspect.h"

#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <signal.h>
#include <stdio.h>
#include <sys/eventfd.h>
#include <sys/ptrace.h>
#include <sys/statfs.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { SMALLEST_PAGE_BYTES = 4096, COUNTER_FILE_BYTES = 512, CALL_STOP = SIGTRAP | 0x80 };

int inspect_memory(pid_t process, uint64_t address, void *into, size_t count)
{
    struct iovec here = {into, count}, there = {(void *)(uintptr_t)address, count};
    ssize_t got = process_vm_readv(process, &here, 1, &there, 1, 0);
    return got < 0 ? errno : (size_t)got < count ? EFAULT : 0;
}

int inspect_write_memory(pid_t process, uint64_t address, const void *from, size_t count)
{
    struct iovec here = {(void *)from, count}, there = {(void *)(uintptr_t)address, count};
    ssize_t put = process_vm_writev(process, &here, 1, &there, 1, 0);
    return put < 0 ? errno : (size_t)put < count ? EFAULT : 0;
}

int inspect_path(pid_t process, uint64_t address, char path[PATH_MAX])
{
    for (size_t at = 0, count; at < PATH_MAX; at += count) {
        count = MIN_OF(SMALLEST_PAGE_BYTES - (address + at) % SMALLEST_PAGE_BYTES, PATH_MAX - at);
        int error = inspect_memory(process, address + at, path + at, count);
        if (error || memchr(path + at, '\0', count))
            return error;
    }
    return ENAMETOOLONG;
}

double inspect_processor_seconds(pid_t process)
{
    clockid_t clock;
    struct timespec used = {0};
    if (clock_getcpuclockid(process, &clock) == 0)
        clock_gettime(clock, &used);
    return (double)used.tv_sec + (double)used.tv_nsec / 1e9;
}

bool inspect_is_busy(pid_t process)
{
    Arena arena = {0};
    Str status = {0};
    file_read(&arena, str_format(&arena, "/proc/%d/status", process), &status);
    bool is_busy =
        str_contains(status, STR("\nState:\tR")) || str_contains(status, STR("\nState:\tD"));
    arena_free(&arena);
    return is_busy;
}

int inspect_open_counters(pid_t process)
{
    char path[sizeof "/proc/2147483647/io"];
    snprintf(path, sizeof path, "/proc/%d/io", process);
    return open(path, O_RDONLY | O_CLOEXEC);
}

static bool find_counter(Str text, Str label, uint64_t *count)
{
    text = str_skip(text, str_find(text, label));
    return str_consume(&text, label) && str_to_u64(str_take_line(&text), count);
}

bool inspect_read_counters(int fd, WriteCounters *counters)
{
    char bytes[COUNTER_FILE_BYTES];
    ssize_t got = read(fd, bytes, sizeof bytes);
    Str text = {bytes, got > 0 ? (size_t)got : 0};
    return find_counter(text, STR("\nwchar: "), &counters->by_calls) &&
           find_counter(text, STR("\nwrite_bytes: "), &counters->for_disk);
}

bool inspect_counts_writes_in(const char *folder)
{
    struct statfs info;
    return statfs(folder, &info) == 0 &&
           (info.f_type == EXT4_SUPER_MAGIC || info.f_type == XFS_SUPER_MAGIC ||
            info.f_type == BTRFS_SUPER_MAGIC);
}

/* Returns the signal that stopped it, or 0 if it has ended. */
static int wait_for_stop(pid_t pid)
{
    siginfo_t info = {0};
    while (waitid(P_PID, (id_t)pid, &info, WEXITED | WSTOPPED | WNOWAIT) != 0 && errno == EINTR)
        continue;
    return info.si_code == CLD_TRAPPED ? info.si_status : 0;
}

static void *kill_if_cancelled(void *argument)
{
    const Stepper *stepper = argument;
    if (!cancel_wait(stepper->cancel, stepper->done_fd, -1))
        kill(stepper->pid, SIGKILL);
    return NULL;
}

bool stepper_open(Stepper *stepper, pid_t pid, const Cancel *cancel)
{
    *stepper = (Stepper){pid, cancel, eventfd(0, EFD_CLOEXEC)};
    if (stepper->done_fd >= 0 &&
        pthread_create(&stepper->guard, NULL, kill_if_cancelled, stepper)) {
        close(stepper->done_fd);
        stepper->done_fd = -1;
    }
    return stepper->done_fd >= 0 && wait_for_stop(pid) == SIGTRAP &&
           ptrace(PTRACE_SETOPTIONS, pid, NULL, (long)PTRACE_O_TRACESYSGOOD) == 0;
}

StepKind stepper_step(Stepper *stepper)
{
    int signal;
    do
        ptrace(PTRACE_SYSCALL, stepper->pid, NULL, NULL);
    while ((signal = wait_for_stop(stepper->pid)) == SIGSTOP || signal == SIGCONT);
    if (signal != CALL_STOP)
        return signal == SIGSEGV ? STEP_CRASHED : STEP_ENDED;
    struct __ptrace_syscall_info info;
    if (ptrace(PTRACE_GET_SYSCALL_INFO, stepper->pid, sizeof info, &info) <= 0)
        return STEP_FAILED;
    if (info.op != PTRACE_SYSCALL_INFO_ENTRY)
        return STEP_LEAVES_CALL;
    stepper->call = info.entry.nr;
    memcpy(stepper->args, info.entry.args, sizeof stepper->args);
    return STEP_ENTERS_CALL;
}

bool stepper_close(Stepper *stepper, bool releases)
{
    releases = releases && ptrace(PTRACE_DETACH, stepper->pid, NULL, NULL) == 0;
    if (stepper->done_fd >= 0) {
        eventfd_write(stepper->done_fd, 1);
        pthread_join(stepper->guard, NULL);
        close(stepper->done_fd);
    }
    if (!releases)
        kill(stepper->pid, SIGKILL);
    return releases;
}
