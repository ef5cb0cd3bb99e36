#include "harness/warm/startup_calls.h"

#include "base/path.h"
#include "harness/os/helper_call.h"
#include "harness/os/inspect.h"
#include "harness/warm/protocol.h"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#define UNREPEATABLE "it does something before main that a fork does not inherit"

/* Only the older architectures have these. No call has a negative number. */
#ifndef SYS_open
#define SYS_open (-1)
#define SYS_access (-2)
#define SYS_stat (-3)
#define SYS_lstat (-4)
#define SYS_readlink (-5)
#define SYS_fork (-6)
#define SYS_vfork (-7)
#define SYS_time (-8)
#endif
#ifndef SYS_arch_prctl
#define SYS_arch_prctl (-9)
#endif

/* clang-format off */
static const int harmless[] = {
    SYS_arch_prctl, SYS_brk, SYS_clock_getres, SYS_clock_gettime, SYS_futex, SYS_get_mempolicy,
    SYS_getegid, SYS_geteuid, SYS_getgid, SYS_getrandom, SYS_getrusage,
    SYS_gettimeofday, SYS_getuid, SYS_mprotect, SYS_mremap, SYS_munmap, SYS_prlimit64,
    SYS_restart_syscall, SYS_rseq, SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_sched_getaffinity,
    SYS_sched_yield, SYS_set_robust_list, SYS_set_tid_address, SYS_sigaltstack, SYS_sysinfo,
    SYS_time, SYS_uname, SYS_nanosleep, SYS_clock_nanosleep,
};
/* clang-format on */
static const int on_descriptor[] = {SYS_close,      SYS_fcntl, SYS_flock, SYS_fstat,   SYS_fstatfs,
                                    SYS_getdents64, SYS_ioctl, SYS_lseek, SYS_pread64, SYS_read,
                                    SYS_readv,      SYS_write, SYS_writev};
static const int branching[] = {SYS_clone, SYS_clone3, SYS_fork, SYS_vfork};

static bool is_among(uint64_t number, const int *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (number == (uint64_t)numbers[i])
            return true;
    return false;
}

/* LLVM's tools, for one, ask what kind of file their standard error is. */
static const char *check_descriptor(const StartupChecker *checker, uint64_t fd, bool only_asks)
{
    if ((int)fd < 0 || (int)fd > WARM_SOCKET)
        return NULL;
    if (!only_asks || (int)fd == WARM_SOCKET)
        return "it uses its standard streams before main";
    checker->footprint->probed_streams |= 1u << (int)fd;
    return NULL;
}

static bool only_asks(uint64_t number, const uint64_t args[6])
{
    return number == SYS_fstat ||
           (number == SYS_lseek && args[1] == 0 && (int)args[2] == SEEK_CUR) ||
           (number == SYS_ioctl && (int)args[1] == TCGETS) ||
           (number == SYS_fcntl && (int)args[1] == F_GETFD);
}

static bool differs_by_command(Str path)
{
    static const char *const own_files[] = {"/cmdline", "/environ", "/cwd", "/fd", "/stat"};
    for (size_t i = 0; i < COUNT_OF(own_files); i++)
        if (!str_is(path, "/proc/stat") && str_starts_with(path, STR("/proc/")) &&
            str_contains(path, str_from(own_files[i])))
            return true;
    return str_starts_with(path, STR("/dev/std")) || str_starts_with(path, STR("/dev/fd"));
}

static const char *check_path(const StartupChecker *checker, uint64_t folder, uint64_t address,
                              FsAccess access)
{
    char text[PATH_MAX];
    if (inspect_path(checker->pid, address, text) != 0)
        return UNREPEATABLE;
    Str path = str_from(text);
    if (path.len == 0)
        return check_descriptor(checker, folder, true);
    if (str_eq(path, checker->library))
        return NULL;
    if (!path_is_absolute(path) && (int)folder != AT_FDCWD)
        return UNREPEATABLE;
    if (access == FS_WRITE)
        return str_is(path, "/dev/null") ? NULL : "it writes a file before main";
    if (differs_by_command(path))
        return "it inspects its own process before main";
    checker->footprint->uses_folder |= !path_is_absolute(path);
    footprint_add(checker->arena, checker->footprint, access,
                  path_join(checker->arena, checker->cwd, path));
    return NULL;
}

static FsAccess access_of_open(uint64_t flags)
{
    return flags & (O_ACCMODE | O_CREAT | O_TRUNC) ? FS_WRITE
           : flags & O_DIRECTORY                   ? FS_LIST
                                                   : FS_READ;
}

static FsAccess access_of_stat(uint64_t flags)
{
    return flags & AT_SYMLINK_NOFOLLOW ? FS_LOOK_UP_LINK : FS_LOOK_UP;
}

const char *startup_call_check(const StartupChecker *checker, uint64_t number,
                               const uint64_t args[6])
{
    const uint64_t here = (uint64_t)AT_FDCWD;
    if (helper_call_is_marked(number, args[0], args[4]))
        return NULL;
    switch ((int)number) {
    case SYS_open:
        return check_path(checker, here, args[0], access_of_open(args[1]));
    case SYS_openat:
        return check_path(checker, args[0], args[1], access_of_open(args[2]));
    case SYS_access:
    case SYS_stat:
    case SYS_statfs:
        return check_path(checker, here, args[0], FS_LOOK_UP);
    case SYS_lstat:
    case SYS_readlink:
        return check_path(checker, here, args[0], FS_LOOK_UP_LINK);
    case SYS_faccessat:
        return check_path(checker, args[0], args[1], FS_LOOK_UP);
    case SYS_readlinkat:
        return check_path(checker, args[0], args[1], FS_LOOK_UP_LINK);
    case SYS_faccessat2:
    case SYS_newfstatat:
        return check_path(checker, args[0], args[1], access_of_stat(args[3]));
    case SYS_statx:
        return check_path(checker, args[0], args[1], access_of_stat(args[2]));
    case SYS_getpid:
    case SYS_gettid:
        return "it takes its process id before main";
    case SYS_getcwd:
        checker->footprint->uses_folder = true;
        return NULL;
    case SYS_mmap:
        if ((args[3] & MAP_SHARED) && (args[2] != PROT_READ || (args[3] & MAP_ANONYMOUS)))
            return "it maps shared memory before main";
        return args[3] & MAP_ANONYMOUS ? NULL : check_descriptor(checker, args[4], false);
    case SYS_madvise:
        return args[2] == MADV_DONTFORK || args[2] == MADV_WIPEONFORK ? UNREPEATABLE : NULL;
    default:
        break;
    }
    if (is_among(number, on_descriptor, COUNT_OF(on_descriptor)))
        return check_descriptor(checker, args[0], only_asks(number, args));
    if (is_among(number, branching, COUNT_OF(branching)))
        return "it starts a thread or a process before main";
    return is_among(number, harmless, COUNT_OF(harmless)) ? NULL : UNREPEATABLE;
}
