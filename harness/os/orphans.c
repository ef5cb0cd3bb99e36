/* A process whose parent has ended becomes a child of relit's first thread. So whatever a test
 * leaves running is one of those children, or descends from one. */
#include "base/buf.h"
#include "base/file.h"
#include "base/path.h"
#include "harness/os/process_group_state.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

/* A process closes its pipes a moment before it ends, and that is no leak. */
enum { GRACE_MILLISECONDS = 100, LIST_CHUNK_BYTES = 4096, MAX_LEAKS_LISTED = 64 };

void process_adopt_orphans(void)
{
    /* If this were ignored, the kernel would throw exit statuses away. */
    signal(SIGCHLD, SIG_DFL);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
}

int process_open_orphans(void)
{
    char path[sizeof "/proc/self/task/2147483647/children"];
    snprintf(path, sizeof path, "/proc/self/task/%d/children", getpid());
    return open(path, O_RDONLY | O_CLOEXEC);
}

static Pids list_orphans(Arena *arena, int list)
{
    Buf text = buf_new(arena);
    for (ssize_t got; (got = pread(list, buf_reserve(&text, LIST_CHUNK_BYTES), LIST_CHUNK_BYTES,
                                   (off_t)text.len)) > 0;)
        text.len += (size_t)got;
    Pids pids = {0};
    uint32_t pid;
    for (Str rest = buf_str(&text); str_to_u32(str_take_until(&rest, ' '), &pid);)
        vec_push(arena, &pids, (pid_t)pid);
    return pids;
}

static bool belongs_to(const ProcessGroup *worker, pid_t pid)
{
    struct rlimit mark;
    if (pid == worker->group)
        return false;
    return getpgid(pid) == worker->group || (prlimit(pid, MARK_RESOURCE, NULL, &mark) == 0 &&
                                             mark.rlim_cur == worker->mark.rlim_cur);
}

static Pids list_own_orphans(const ProcessGroup *worker, Arena *arena)
{
    Pids all = list_orphans(arena, worker->orphans), own = {0};
    vec_each (pid, &all)
        if (belongs_to(worker, *pid))
            vec_push(arena, &own, *pid);
    return own;
}

void process_reap_orphans(const ProcessGroup *worker, Pids own)
{
    Arena arena = {0};
    Pids orphans = list_own_orphans(worker, &arena);
    vec_each (orphan, &orphans) {
        bool is_awaited = false;
        vec_each (pid, &own)
            is_awaited |= *pid == *orphan;
        if (!is_awaited)
            waitpid(*orphan, NULL, WNOHANG);
    }
    arena_free(&arena);
}

static void wait_briefly(pid_t pid)
{
    int fd = (int)syscall(SYS_pidfd_open, pid, 0);
    if (fd < 0)
        return;
    cancel_wait(NULL, fd, GRACE_MILLISECONDS);
    close(fd);
}

static Str name_of(Arena *arena, pid_t pid)
{
    Str name = {0};
    file_read(arena, str_format(arena, "/proc/%d/comm", pid), &name);
    return str_trim_right(name);
}

/* Returns whether it is gone, and so whether its own children have become orphans. */
static bool end_orphan(pid_t pid)
{
    return kill(pid, SIGKILL) == 0 && waitpid(pid, NULL, 0) == pid;
}

/* Returns whether there may be more. */
static bool sweep_once(const ProcessGroup *worker, Arena *arena, LeakedProcesses *leaked)
{
    Arena scratch = {0};
    Pids orphans = list_own_orphans(worker, &scratch);
    bool found = false;
    vec_each (pid, &orphans) {
        if (leaked->len == 0)
            wait_briefly(*pid);
        if (waitpid(*pid, NULL, WNOHANG) == *pid) {
            found = true;
            continue;
        }
        if (leaked->len < MAX_LEAKS_LISTED)
            vec_push(arena, leaked, (LeakedProcess){*pid, name_of(arena, *pid)});
        else
            kill(-worker->group, SIGKILL);
        found |= end_orphan(*pid);
    }
    arena_free(&scratch);
    return found;
}

LeakedProcesses process_group_sweep(ProcessGroup *worker, Arena *arena)
{
    LeakedProcesses leaked = {0};
    if (!worker->has_spawned)
        return leaked;
    worker->has_spawned = false;
    while (sweep_once(worker, arena, &leaked))
        continue;
    process_group_kill(worker);
    return leaked;
}

static bool has_open(Arena *arena, pid_t pid, const struct stat *file)
{
    Str folder = str_format(arena, "/proc/%d/fd", pid);
    FolderEntries entries = {0};
    file_list(arena, folder, &entries);
    vec_each (entry, &entries) {
        struct stat info;
        if (file_stat(path_join(arena, folder, entry->name), &info) == 0 &&
            info.st_ino == file->st_ino && info.st_dev == file->st_dev)
            return true;
    }
    return false;
}

void process_group_find_holders(const ProcessGroup *worker, Arena *arena, int pipe,
                                LeakedProcesses *holders)
{
    enum { MAX_HOLDERS = 3 };
    struct stat info;
    if (fstat(pipe, &info) != 0)
        return;
    Arena scratch = {0};
    Pids orphans = list_own_orphans(worker, &scratch);
    vec_each (pid, &orphans)
        if (holders->len < MAX_HOLDERS && has_open(&scratch, *pid, &info))
            vec_push(arena, holders, (LeakedProcess){*pid, name_of(arena, *pid)});
    arena_free(&scratch);
}

void process_group_kill(const ProcessGroup *worker)
{
    kill(-worker->group, SIGKILL);
}

/* Every process of a test has a worker's mark, which is never relit's own. */
static bool is_marked(pid_t pid)
{
    struct rlimit own, mark;
    return getrlimit(MARK_RESOURCE, &own) == 0 && prlimit(pid, MARK_RESOURCE, NULL, &mark) == 0 &&
           mark.rlim_cur != own.rlim_cur;
}

void process_kill_descendants(void)
{
    int list = process_open_orphans();
    if (list < 0)
        return;
    Arena arena = {0};
    for (bool found = true; found; arena_reset(&arena)) {
        Pids orphans = list_orphans(&arena, list);
        found = false;
        vec_each (pid, &orphans)
            found |= is_marked(*pid) && end_orphan(*pid);
    }
    arena_free(&arena);
    close(list);
}
