#include "harness/cache/system_calls.h"

#include "base/path.h"
#include "harness/cache/use.h"
#include "harness/os/inspect.h"
#include "harness/os/seccomp.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/openat2.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <unistd.h>

#ifndef SYS_fchmodat2
#define SYS_fchmodat2 452
#endif

enum { SOCKET_TYPE_MASK = 0xf };
/* Which argument of a call. */
typedef enum { NONE, FIRST, SECOND, THIRD, FOURTH, FIFTH } Position;

typedef struct {
    Recording *recording;
    Arena *arena;
    pid_t caller;
    const struct seccomp_data *data;
} StoppedCall;

typedef struct CallRow CallRow;
struct CallRow {
    int number;
    void (*record)(const StoppedCall *stop, const CallRow *row);
    Position folder, path, flags; /* With no path, `folder` is a descriptor of the file itself. */
    Use use;
};

static uint64_t argument(const StoppedCall *stop, Position position)
{
    return position == NONE ? 0 : stop->data->args[position - FIRST];
}

static bool was_read(const StoppedCall *stop, int error)
{
    /* The call of a killed thread is never made, and one with an endless path fails on any file. */
    if (error && error != ESRCH && error != ENAMETOOLONG)
        recording_refuse(stop->recording, "the arguments of a system call could not be read");
    return !error;
}

static bool fetch(const StoppedCall *stop, uint64_t address, void *into, size_t count)
{
    return was_read(stop, inspect_memory(stop->caller, address, into, count));
}

static bool fetch_path(const StoppedCall *stop, uint64_t address, Str *path)
{
    char *text = arena_alloc_raw(stop->arena, PATH_MAX);
    text[0] = '\0';
    bool is_read = !address || was_read(stop, inspect_path(stop->caller, address, text));
    *path = (Str){text, is_read ? strlen(text) : 0};
    return is_read;
}

/* walk_path resolves the path through /proc. */
static Str make_absolute(const StoppedCall *stop, int folder, Str path)
{
    if (path_is_absolute(path))
        return path;
    Str start = folder == AT_FDCWD ? STR("/proc/self/cwd")
                                   : str_format(stop->arena, "/proc/self/fd/%d", folder);
    return path.len > 0 ? path_join(stop->arena, start, path) : start;
}

/* Gives the absolute path that the call names. Returns false if there is nothing to note. */
static bool locate(const StoppedCall *stop, const CallRow *row, Str *path, bool *is_descriptor)
{
    int folder = row->folder == NONE ? AT_FDCWD : (int)argument(stop, row->folder);
    if (!fetch_path(stop, argument(stop, row->path), path))
        return false;
    *is_descriptor = path->len == 0;
    *path = make_absolute(stop, folder, *path);
    return !*is_descriptor || row->folder != NONE;
}

static void record_use(const StoppedCall *stop, const CallRow *row, Use use)
{
    Str path;
    bool is_descriptor;
    if (!locate(stop, row, &path, &is_descriptor))
        return;
    /* All else about a descriptor was noted when it was opened. */
    if (!is_descriptor || (use & (USE_LISTS | USE_CHANGES)))
        use_path(stop->recording, stop->caller, path, is_descriptor ? use | USE_FOLLOWS : use);
}

static void record_path(const StoppedCall *stop, const CallRow *row)
{
    uint64_t flags = argument(stop, row->flags);
    Use use = flags & AT_SYMLINK_FOLLOW ? row->use | USE_FOLLOWS : row->use;
    record_use(stop, row, flags & AT_SYMLINK_NOFOLLOW ? use & ~(Use)USE_FOLLOWS : use);
}

static Use use_of_open(uint64_t flags)
{
    Use follows = flags & O_NOFOLLOW ? 0 : USE_FOLLOWS;
    if ((flags & O_PATH) || (flags & O_TMPFILE) == O_TMPFILE)
        return follows | USE_READS;
    if ((flags & O_CREAT) && (flags & O_EXCL))
        return USE_CREATES;
    Use use = follows | USE_OPENS;
    if ((flags & O_ACCMODE) != O_WRONLY)
        use |= USE_READS;
    if ((flags & O_ACCMODE) != O_RDONLY || (flags & O_TRUNC))
        use |= USE_CHANGES;
    return flags & O_CREAT ? use | USE_CREATES : use;
}

static void record_open(const StoppedCall *stop, const CallRow *row)
{
    record_use(stop, row, use_of_open(argument(stop, row->flags)));
}

static void record_open_how(const StoppedCall *stop, const CallRow *row)
{
    struct open_how how;
    if (!fetch(stop, argument(stop, row->flags), &how, sizeof how))
        return;
    if (how.resolve & RESOLVE_IN_ROOT)
        recording_refuse(stop->recording, "it opened a file under another root");
    record_use(stop, row, use_of_open(how.flags));
}

static void record_exec(const StoppedCall *stop, const CallRow *row)
{
    Str path;
    bool is_descriptor;
    if (locate(stop, row, &path, &is_descriptor))
        use_program(stop->recording, stop->caller, path);
}

static void refuse_socket(const StoppedCall *stop, const CallRow *row)
{
    (void)row;
    recording_refuse(stop->recording, "it used a socket");
}

/* A local stream reaches nothing until it is bound or connected. */
static void record_socket(const StoppedCall *stop, const CallRow *row)
{
    uint64_t type = argument(stop, SECOND) & SOCKET_TYPE_MASK;
    if ((int)argument(stop, FIRST) != AF_UNIX || (type != SOCK_STREAM && type != SOCK_SEQPACKET))
        refuse_socket(stop, row);
}

/* Before it reads /etc/passwd, the C library tries the socket of a daemon that is seldom there. */
static void record_connect(const StoppedCall *stop, const CallRow *row)
{
    struct sockaddr_un address = {0};
    size_t size = MIN_OF((socklen_t)argument(stop, THIRD), sizeof address);
    if (!fetch(stop, argument(stop, SECOND), &address, size))
        return;
    Str path = {address.sun_path, strnlen(address.sun_path, sizeof address.sun_path)};
    if (address.sun_family != AF_UNIX || path.len == 0)
        refuse_socket(stop, row);
    else
        use_path(stop->recording, stop->caller, make_absolute(stop, AT_FDCWD, path),
                 USE_FOLLOWS | USE_OPENS);
}

static void record_other_process(const StoppedCall *stop, const CallRow *row)
{
    (void)row;
    pid_t target = abs((pid_t)argument(stop, FIRST));
    if (target != 0 && !idmap_find(&stop->recording->threads, (uint64_t)target) &&
        getpgid(target) != getpgid(stop->caller))
        recording_refuse(stop->recording, "it dealt with a process that may not be its own");
}

/* A process can have only one listener. */
static void record_seccomp(const StoppedCall *stop, const CallRow *row)
{
    (void)row;
    if (argument(stop, FIRST) != SECCOMP_SET_MODE_FILTER ||
        !(argument(stop, SECOND) & SECCOMP_FILTER_FLAG_NEW_LISTENER))
        return;
    recording_refuse(stop->recording, "it traces system calls itself");
    stop->recording->is_skewed = true;
}

static void refuse_io_uring(const StoppedCall *stop, const CallRow *row)
{
    (void)row;
    recording_refuse(stop->recording, "it used io_uring");
}

/* posix_spawn resets the ids to what they are. */
static void record_new_ids(const StoppedCall *stop, const CallRow *row)
{
    uint32_t own = row->number == SYS_setresuid ? geteuid() : getegid();
    for (Position position = FIRST; position <= THIRD; position++) {
        uint32_t id = (uint32_t)argument(stop, position);
        if (id != own && id != UINT32_MAX)
            recording_refuse(stop->recording, "it changed its user or group");
    }
}

/* A call with two paths has two rows. A new hard link changes the file that it is made to. */
static const CallRow rows[] = {
    {SYS_openat, record_open, FIRST, SECOND, THIRD},
    {SYS_openat2, record_open_how, FIRST, SECOND, THIRD},
    {SYS_execve, record_exec, NONE, FIRST},
    {SYS_execveat, record_exec, FIRST, SECOND},
    {SYS_newfstatat, record_path, FIRST, SECOND, FOURTH, USE_FOLLOWS | USE_READS | USE_TIMES},
    {SYS_statx, record_path, FIRST, SECOND, THIRD, USE_FOLLOWS | USE_READS | USE_TIMES},
    {SYS_faccessat, record_path, FIRST, SECOND, NONE, USE_FOLLOWS},
    {SYS_faccessat2, record_path, FIRST, SECOND, FOURTH, USE_FOLLOWS},
    {SYS_readlinkat, record_path, FIRST, SECOND},
    {SYS_chdir, record_path, NONE, FIRST, NONE, USE_FOLLOWS},
    {SYS_statfs, record_path, NONE, FIRST, NONE, USE_FOLLOWS},
    {SYS_getxattr, record_path, NONE, FIRST, NONE, USE_FOLLOWS},
    {SYS_listxattr, record_path, NONE, FIRST, NONE, USE_FOLLOWS},
    {SYS_lgetxattr, record_path, NONE, FIRST},
    {SYS_llistxattr, record_path, NONE, FIRST},
    {SYS_getdents64, record_path, FIRST, NONE, NONE, USE_LISTS},
    {SYS_mkdirat, record_path, FIRST, SECOND, NONE, USE_CREATES},
    {SYS_mknodat, record_path, FIRST, SECOND, NONE, USE_CREATES},
    {SYS_symlinkat, record_path, SECOND, THIRD, NONE, USE_CREATES},
    {SYS_linkat, record_path, FIRST, SECOND, FIFTH, USE_CHANGES},
    {SYS_linkat, record_path, THIRD, FOURTH, NONE, USE_CREATES},
    {SYS_unlinkat, record_path, FIRST, SECOND, NONE, USE_CHANGES},
    {SYS_renameat2, record_path, FIRST, SECOND, NONE, USE_CHANGES},
    {SYS_renameat2, record_path, THIRD, FOURTH, NONE, USE_CREATES | USE_CHANGES},
    {SYS_truncate, record_path, NONE, FIRST, NONE, USE_FOLLOWS | USE_CHANGES},
    {SYS_fchmod, record_path, FIRST, NONE, NONE, USE_CHANGES},
    {SYS_fchmodat, record_path, FIRST, SECOND, NONE, USE_FOLLOWS | USE_CHANGES},
    {SYS_fchmodat2, record_path, FIRST, SECOND, FOURTH, USE_FOLLOWS | USE_CHANGES},
    {SYS_fchown, record_path, FIRST, NONE, NONE, USE_CHANGES},
    {SYS_fchownat, record_path, FIRST, SECOND, FIFTH, USE_FOLLOWS | USE_CHANGES},
    {SYS_utimensat, record_path, FIRST, SECOND, FOURTH, USE_FOLLOWS | USE_CHANGES},
    {SYS_setxattr, record_path, NONE, FIRST, NONE, USE_FOLLOWS | USE_CHANGES},
    {SYS_lsetxattr, record_path, NONE, FIRST, NONE, USE_CHANGES},
    {SYS_fsetxattr, record_path, FIRST, NONE, NONE, USE_CHANGES},
    {SYS_removexattr, record_path, NONE, FIRST, NONE, USE_FOLLOWS | USE_CHANGES},
    {SYS_lremovexattr, record_path, NONE, FIRST, NONE, USE_CHANGES},
    {SYS_fremovexattr, record_path, FIRST, NONE, NONE, USE_CHANGES},
#ifdef SYS_renameat
    {SYS_renameat, record_path, FIRST, SECOND, NONE, USE_CHANGES},
    {SYS_renameat, record_path, THIRD, FOURTH, NONE, USE_CREATES | USE_CHANGES},
#endif
#ifdef SYS_open /* Newer architectures have only the successors of these. */
    {SYS_open, record_open, NONE, FIRST, SECOND},
    {SYS_creat, record_path, NONE, FIRST, NONE,
     USE_FOLLOWS | USE_OPENS | USE_CREATES | USE_CHANGES},
    {SYS_stat, record_path, NONE, FIRST, NONE, USE_FOLLOWS | USE_READS | USE_TIMES},
    {SYS_lstat, record_path, NONE, FIRST, NONE, USE_READS | USE_TIMES},
    {SYS_access, record_path, NONE, FIRST, NONE, USE_FOLLOWS},
    {SYS_readlink, record_path, NONE, FIRST},
    {SYS_getdents, record_path, FIRST, NONE, NONE, USE_LISTS},
    {SYS_mkdir, record_path, NONE, FIRST, NONE, USE_CREATES},
    {SYS_mknod, record_path, NONE, FIRST, NONE, USE_CREATES},
    {SYS_symlink, record_path, NONE, SECOND, NONE, USE_CREATES},
    {SYS_link, record_path, NONE, FIRST, NONE, USE_CHANGES},
    {SYS_link, record_path, NONE, SECOND, NONE, USE_CREATES},
    {SYS_unlink, record_path, NONE, FIRST, NONE, USE_CHANGES},
    {SYS_rmdir, record_path, NONE, FIRST, NONE, USE_CHANGES},
    {SYS_rename, record_path, NONE, FIRST, NONE, USE_CHANGES},
    {SYS_rename, record_path, NONE, SECOND, NONE, USE_CREATES | USE_CHANGES},
    {SYS_chmod, record_path, NONE, FIRST, NONE, USE_FOLLOWS | USE_CHANGES},
    {SYS_chown, record_path, NONE, FIRST, NONE, USE_FOLLOWS | USE_CHANGES},
    {SYS_lchown, record_path, NONE, FIRST, NONE, USE_CHANGES},
    {SYS_utime, record_path, NONE, FIRST, NONE, USE_FOLLOWS | USE_CHANGES},
    {SYS_utimes, record_path, NONE, FIRST, NONE, USE_FOLLOWS | USE_CHANGES},
#endif
    {SYS_socket, record_socket},
    {SYS_socketpair, record_socket},
    {SYS_connect, record_connect},
    {SYS_bind, refuse_socket},
    {SYS_kill, record_other_process},
    {SYS_pidfd_open, record_other_process},
    {SYS_process_vm_readv, record_other_process},
    {SYS_setresuid, record_new_ids},
    {SYS_setresgid, record_new_ids},
    {SYS_seccomp, record_seccomp},
    {SYS_io_uring_setup, refuse_io_uring},
};

void system_call_record(Recording *recording, Arena *arena, pid_t caller,
                        const struct seccomp_data *call)
{
    if (call->arch != SECCOMP_ARCHITECTURE) {
        recording_refuse(recording, "it made a system call of another architecture");
        return;
    }
    idmap_insert(&recording->arena, &recording->threads, (uint64_t)caller, NULL);
    StoppedCall stop = {recording, arena, caller, call};
    bool is_modelled = false;
    for (const CallRow *row = rows; row != rows + COUNT_OF(rows); row++)
        if (row->number == call->nr) {
            row->record(&stop, row);
            is_modelled = true;
        }
    if (!is_modelled)
        recording_refuse(recording, "it made system call %d, which is not modelled", call->nr);
}
