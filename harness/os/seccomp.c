#include "harness/os/seccomp.h"

#include "base/vec.h"
#include "harness/os/spawn_observer.h"

#include <errno.h>
#include <linux/seccomp.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#ifndef SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV
#define SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV (1UL << 5)
#endif

enum { CALL_NUMBERS = 1024 };

/* clang-format off */
static const unsigned short harmless[] = {
    /* Descriptors that are open already: what they name was noted when they were opened. */
    SYS_read, SYS_write, SYS_readv, SYS_writev, SYS_pread64, SYS_pwrite64, SYS_preadv, SYS_pwritev,
    SYS_preadv2, SYS_pwritev2, SYS_lseek, SYS_close, SYS_close_range, SYS_dup, SYS_dup3, SYS_fcntl,
    SYS_flock, SYS_ioctl, SYS_fstat, SYS_fstatfs, SYS_fgetxattr, SYS_flistxattr, SYS_ftruncate,
    SYS_fallocate, SYS_fsync, SYS_fdatasync, SYS_sync, SYS_syncfs, SYS_sync_file_range,
    SYS_readahead, SYS_fadvise64, SYS_sendfile, SYS_splice, SYS_tee, SYS_vmsplice,
    SYS_copy_file_range, SYS_fchdir, SYS_getcwd,
    /* Channels between the test's own processes, and waiting on them. */
    SYS_pipe2, SYS_memfd_create, SYS_eventfd2, SYS_signalfd4, SYS_timerfd_create,
    SYS_timerfd_settime, SYS_timerfd_gettime, SYS_epoll_create1, SYS_epoll_ctl, SYS_epoll_pwait,
    SYS_ppoll, SYS_pselect6, SYS_sendto, SYS_recvfrom, SYS_sendmsg, SYS_recvmsg, SYS_sendmmsg,
    SYS_recvmmsg, SYS_shutdown, SYS_getsockname, SYS_getpeername, SYS_getsockopt, SYS_setsockopt,
    /* Memory. */
    SYS_brk, SYS_mmap, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_madvise, SYS_msync, SYS_mincore,
    SYS_mlock, SYS_mlock2, SYS_munlock, SYS_mlockall, SYS_munlockall, SYS_membarrier, SYS_mbind,
    SYS_get_mempolicy, SYS_set_mempolicy, SYS_pkey_alloc, SYS_pkey_free, SYS_pkey_mprotect,
    /* Processes, threads and signals. LeakSanitizer stops its own threads with ptrace. */
    SYS_clone, SYS_clone3, SYS_exit, SYS_exit_group, SYS_wait4, SYS_waitid, SYS_futex,
    SYS_set_tid_address, SYS_set_robust_list, SYS_get_robust_list, SYS_rseq, SYS_prctl,
    SYS_personality, SYS_ptrace, SYS_umask, SYS_setpgid, SYS_setsid, SYS_tkill, SYS_tgkill,
    SYS_rt_tgsigqueueinfo, SYS_pidfd_send_signal, SYS_rt_sigaction, SYS_rt_sigprocmask,
    SYS_rt_sigreturn, SYS_rt_sigpending, SYS_rt_sigsuspend, SYS_rt_sigtimedwait, SYS_sigaltstack,
    SYS_restart_syscall, SYS_prlimit64, SYS_getrlimit, SYS_setrlimit, SYS_getpriority,
    SYS_setpriority, SYS_sched_yield, SYS_sched_getaffinity, SYS_sched_setaffinity,
    SYS_sched_getparam, SYS_sched_setparam, SYS_sched_getscheduler, SYS_sched_setscheduler,
    SYS_sched_get_priority_max, SYS_sched_get_priority_min,
    /* Who and where the process is. */
    SYS_getpid, SYS_getppid, SYS_gettid, SYS_getpgid, SYS_getsid, SYS_getuid, SYS_geteuid,
    SYS_getgid, SYS_getegid, SYS_getresuid, SYS_getresgid, SYS_getgroups, SYS_capget, SYS_uname,
    SYS_sysinfo, SYS_getcpu,
    /* Time and chance. Most such questions never reach the kernel, so none is modelled. */
    SYS_clock_gettime, SYS_clock_getres, SYS_clock_nanosleep, SYS_nanosleep, SYS_gettimeofday,
    SYS_times, SYS_getrusage, SYS_getitimer, SYS_setitimer, SYS_timer_create, SYS_timer_settime,
    SYS_timer_gettime, SYS_timer_getoverrun, SYS_timer_delete, SYS_getrandom,
#ifdef SYS_fork /* Newer architectures have only the successors of these. */
    SYS_dup2, SYS_pipe, SYS_poll, SYS_select, SYS_epoll_create, SYS_epoll_wait, SYS_eventfd,
    SYS_signalfd, SYS_fork, SYS_vfork, SYS_pause, SYS_alarm, SYS_time, SYS_getpgrp,
#endif
#ifdef SYS_arch_prctl
    SYS_arch_prctl,
#endif
};
/* clang-format on */

/* The filter is a binary search among the numbers at which the answer changes. That matters because
 * the kernel tries it on every number each time that it is installed. */
typedef struct {
    VEC(unsigned) edges; /* Those just below the first, third and so on are harmless. */
    VEC(struct sock_filter) code;
    size_t allow_at, announce_at;
} FilterWriter;

static uint8_t distance_from(size_t jump, size_t target)
{
    if (target - jump - 1 > UINT8_MAX)
        abort();
    return (uint8_t)(target - jump - 1);
}

/* For numbers that lie between the edge before `first` and that at `end`. Returns where to jump. */
static size_t add_search(FilterWriter *w, size_t first, size_t end)
{
    if (first == end)
        return first % 2 ? w->announce_at : w->allow_at;
    size_t at = w->code.len++, middle = (first + end) / 2;
    size_t below = add_search(w, first, middle), above = add_search(w, middle + 1, end);
    w->code.items[at] =
        (struct sock_filter)BPF_JUMP(BPF_JMP | BPF_JGE | BPF_K, w->edges.items[middle],
                                     distance_from(at, above), distance_from(at, below));
    return at;
}

struct sock_fprog seccomp_build_filter(Arena *arena)
{
    bool is_harmless[CALL_NUMBERS] = {0};
    for (size_t i = 0; i < COUNT_OF(harmless); i++)
        is_harmless[harmless[i]] = true;
    FilterWriter w = {0};
    for (unsigned number = 0; number < CALL_NUMBERS; number++)
        if (is_harmless[number] == w.edges.len % 2)
            vec_push(arena, &w.edges, number);
    const struct sock_filter allow = BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
                             announce = BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_USER_NOTIF),
                             start[] = {
                                 BPF_STMT(BPF_LD | BPF_W | BPF_ABS,
                                          offsetof(struct seccomp_data, arch)),
                                 BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SECCOMP_ARCHITECTURE, 1, 0),
                                 announce,
                                 BPF_STMT(BPF_LD | BPF_W | BPF_ABS,
                                          offsetof(struct seccomp_data, nr)),
                             };
    for (size_t i = 0; i < COUNT_OF(start); i++)
        vec_push(arena, &w.code, start[i]);
    w.allow_at = w.code.len + w.edges.len;
    w.announce_at = w.allow_at + 1;
    vec_reserve(arena, &w.code, w.edges.len);
    add_search(&w, 0, w.edges.len);
    vec_push(arena, &w.code, allow);
    vec_push(arena, &w.code, announce);
    return (struct sock_fprog){(unsigned short)w.code.len, w.code.items};
}

RUNS_IN_CHILD int seccomp_install(const struct sock_fprog *filter)
{
    const unsigned long flags = SECCOMP_FILTER_FLAG_NEW_LISTENER | SECCOMP_FILTER_FLAG_SPEC_ALLOW;
    if (syscall(SYS_prctl, PR_SET_NO_NEW_PRIVS, 1L, 0L, 0L, 0L) != 0)
        return -1;
    /* Since Linux 5.19, a signal need not interrupt a call while it is being looked at. */
    long listener = syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER,
                            flags | SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV, filter);
    if (listener < 0 && errno == EINVAL)
        listener = syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, filter);
    return (int)listener;
}
