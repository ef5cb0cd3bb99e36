#include "harness/os/process_group_state.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <spawn.h>
#include <stdalign.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CHILD_STACK_BYTES = 32 << 10 };

/* glibc's clone under the name that ThreadSanitizer, which takes it for a fork, leaves alone. */
extern int __clone(int (*function)(void *), void *stack, int flags, void *argument, ...);

/* Shared with the child, which may call nothing that allocates or locks. */
typedef struct {
    const ProcessGroup *worker;
    const SpawnRequest *request;
    const char *program, *cwd;
    char **argv, **envp;
    int error;
} Launch;

/* Returns once the child has called execve or has ended, without copying relit's memory. */
static pid_t run_in_child(int (*function)(void *), void *argument, int flags, int *pidfd)
{
    alignas(max_align_t) char stack[CHILD_STACK_BYTES];
    return __clone(function, stack + sizeof stack, CLONE_VM | CLONE_VFORK | flags, argument, pidfd);
}

RUNS_IN_CHILD static void restore_signals(uint64_t changed)
{
    /* Zeros mean the default action with no flags in every layout of the kernel's struct. */
    static const uint64_t default_action[4], none;
    for (int number = 1; changed; number++, changed >>= 1)
        if (changed & 1)
            syscall(SYS_rt_sigaction, number, default_action, NULL, sizeof none);
    syscall(SYS_rt_sigprocmask, SIG_SETMASK, &none, NULL, sizeof none);
}

RUNS_IN_CHILD static bool apply_settings(const ProcessSettings *settings)
{
    if (settings->has_umask)
        syscall(SYS_umask, settings->umask);
    for (unsigned resource = 0; settings->limited >> resource; resource++) {
        struct rlimit limit = {settings->limits[resource], settings->limits[resource]};
        if ((settings->limited >> resource & 1) &&
            syscall(SYS_prlimit64, 0, resource, &limit, NULL) != 0)
            return false;
    }
    return true;
}

RUNS_IN_CHILD static bool become_server(int socket, bool is_traced)
{
    const int place = STDERR_FILENO + 1;
    long moved = socket == place ? syscall(SYS_fcntl, socket, F_SETFD, 0)
                                 : syscall(SYS_dup3, socket, place, 0);
    return moved >= 0 && (!is_traced || syscall(SYS_ptrace, PTRACE_TRACEME, 0, 0, 0) == 0);
}

RUNS_IN_CHILD static bool isolate(const Launch *launch)
{
    syscall(SYS_prctl, PR_SET_PDEATHSIG, SIGKILL);
    syscall(SYS_prlimit64, 0, MARK_RESOURCE, &launch->worker->mark, NULL);
    for (int fd = 0; fd < 3; fd++)
        if (syscall(SYS_dup3, launch->request->fds[fd], fd, 0) < 0)
            return false;
    if (launch->request->server_socket &&
        !become_server(launch->request->server_socket, launch->request->is_traced))
        return false;
    return syscall(SYS_setpgid, 0, launch->worker->group) == 0 &&
           syscall(SYS_chdir, launch->cwd) == 0 && apply_settings(launch->request->settings);
}

RUNS_IN_CHILD static int become_program(void *argument)
{
    Launch *launch = argument;
    const SpawnObserver *observer = launch->worker->observer;
    launch->error = isolate(launch) ? 0 : errno;
    if (!launch->error) {
        if (observer)
            observer->before_exec(observer->context);
        restore_signals(launch->worker->changed_signals);
        syscall(SYS_execve, launch->program, launch->argv, launch->envp);
        launch->error = errno;
    }
    return STATUS_NOT_FOUND;
}

char **process_string_array(Arena *arena, StrList words)
{
    char **array = NEW_ARRAY(arena, char *, words.len + 1);
    for (size_t i = 0; i < words.len; i++)
        array[i] = (char *)(words.items[i].len > 0 ? str_c(arena, words.items[i]) : "");
    return array;
}

int process_execute(ProcessGroup *worker, Arena *arena, const SpawnRequest *request, Child *child)
{
    Launch launch = {worker,
                     request,
                     str_c(arena, request->spelling.len ? request->spelling : request->program),
                     str_c(arena, request->cwd),
                     process_string_array(arena, request->args),
                     process_string_array(arena, request->env->entries)};
    if (worker->observer)
        worker->observer->before_spawn(worker->observer->context, request->cwd);
    pthread_mutex_lock(&worker->lock);
    child->pid = run_in_child(become_program, &launch, CLONE_PIDFD | SIGCHLD, &child->fd);
    int error = child->pid < 0 ? errno : launch.error;
    pthread_mutex_unlock(&worker->lock);
    if (error && child->pid > 0)
        process_reap(*child);
    return error;
}

int process_spawn(ProcessGroup *worker, Arena *arena, const SpawnRequest *request, Child *child)
{
    ProcessLauncher *launcher = worker->launcher;
    int error;
    worker->has_spawned = true;
    child->is_launched = launcher && launcher->launch(launcher, arena, request, child, &error);
    return child->is_launched ? error : process_execute(worker, arena, request, child);
}

int process_adopt(pid_t pid, Child *child)
{
    *child = (Child){pid, (int)syscall(SYS_pidfd_open, pid, 0)};
    int error = child->fd < 0 ? errno : 0;
    if (error)
        process_abort(*child);
    return error;
}

int process_run_inheriting(Arena *arena, StrList args, const Env *env, Ending *ending)
{
    char **argv = process_string_array(arena, args);
    Child child = {.fd = -1};
    signal(SIGCHLD, SIG_DFL);
    int error = posix_spawnp(&child.pid, argv[0], NULL, NULL, argv,
                             process_string_array(arena, env->entries));
    if (!error)
        *ending = process_reap(child);
    return error;
}

RUNS_IN_CHILD bool process_send_descriptors(int socket, Str message, const int *fds, size_t count)
{
    union {
        struct cmsghdr header;
        char bytes[CMSG_SPACE(3 * sizeof *fds)];
    } control = {.bytes = {0}};
    control.header = (struct cmsghdr){CMSG_LEN(count * sizeof *fds), SOL_SOCKET, SCM_RIGHTS};
    for (size_t i = 0; i < count; i++)
        ((volatile int *)CMSG_DATA(&control.header))[i] = fds[i];
    struct msghdr header = {.msg_iov = &(struct iovec){(void *)message.ptr, message.len},
                            .msg_iovlen = 1,
                            .msg_control = &control,
                            .msg_controllen = CMSG_SPACE(count * sizeof *fds)};
    return syscall(SYS_sendmsg, socket, &header, MSG_NOSIGNAL) == (long)message.len;
}

RUNS_IN_CHILD static int lead_group(void *unused)
{
    (void)unused;
    return (int)syscall(SYS_setpgid, 0, 0);
}

int process_found_group(pid_t *group)
{
    /* With no signal for its end, only a wait that asks for such children reaps it. */
    int pidfd = -1;
    *group = run_in_child(lead_group, NULL, CLONE_FILES | CLONE_PIDFD, &pidfd);
    if (*group < 0)
        return errno;
    /* Before Linux 5.3 there is no such descriptor, or it cannot be waited on and seems writable.
     */
    struct pollfd wait = {pidfd, POLLOUT};
    bool can_wait = pidfd >= 0 && poll(&wait, 1, 0) >= 0 && !(wait.revents & POLLOUT);
    close(pidfd);
    return can_wait ? 0 : ENOSYS;
}

Ending process_reap(Child child)
{
    int status = 0;
    pid_t reaped;
    while ((reaped = waitpid(child.pid, &status, 0)) < 0 && errno == EINTR)
        continue;
    close(child.fd);
    /* An end that is unknown must not pass for any end that a test may expect. */
    if (reaped < 0)
        abort();
    return WIFSIGNALED(status) ? (Ending){.signal = WTERMSIG(status)}
                               : (Ending){.code = WEXITSTATUS(status)};
}

Ending process_abort(Child child)
{
    kill(child.pid, SIGKILL);
    return process_reap(child);
}

const char *process_signal_name(int signal)
{
    const char *name = sigdescr_np(signal);
    return name ? name : "Unknown signal";
}
