#include "harness/os/service.h"

#include "base/machine.h"
#include "harness/os/process_group_state.h"

#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SOCKET_PLACE = 3, LOOK_MILLISECONDS = 50, IDLE_GRACE_SECONDS = 60, BUSY_GRACE_SECONDS = 1 };

int service_prepare(Service *service)
{
    *service = (Service){{-1, -1}};
    return socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, service->ends) != 0 ? errno : 0;
}

int service_start(Service *service, Arena *arena, StrList args, const Env *env, Str log)
{
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, service->ends[1], SOCKET_PLACE);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, str_c(arena, log),
                                     O_WRONLY | O_CREAT | O_APPEND, 0600);
    posix_spawn_file_actions_adddup2(&files, STDOUT_FILENO, STDERR_FILENO);
    sigset_t all, none;
    sigfillset(&all);
    sigemptyset(&none);
    posix_spawnattr_t settings;
    posix_spawnattr_init(&settings);
    posix_spawnattr_setsigdefault(&settings, &all);
    posix_spawnattr_setsigmask(&settings, &none);
    posix_spawnattr_setflags(&settings, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF |
                                            POSIX_SPAWN_SETSIGMASK);
    char **argv = process_string_array(arena, args);
    int error = posix_spawnp(&service->pid, argv[0], &files, &settings, argv,
                             process_string_array(arena, env->entries));
    posix_spawnattr_destroy(&settings);
    posix_spawn_file_actions_destroy(&files);
    service->pid = error ? 0 : service->pid;
    return error;
}

bool service_send(const Service *service, char byte)
{
    return send(service->ends[0], &byte, 1, MSG_NOSIGNAL) == 1;
}

static bool has_ended(const Service *service)
{
    siginfo_t info = {0};
    return waitid(P_PID, (id_t)service->pid, &info, WEXITED | WNOHANG | WNOWAIT) != 0 ||
           info.si_pid != 0;
}

/* relit holds the program's end of the socket too, so it never reads as closed. */
bool service_receive(const Service *service, const Cancel *cancel, char *byte)
{
    for (bool is_last_look = false; !cancel_is_raised(cancel);) {
        if (cancel_wait(cancel, service->ends[0], is_last_look ? 0 : LOOK_MILLISECONDS))
            return recv(service->ends[0], byte, 1, 0) == 1;
        if (is_last_look)
            break;
        is_last_look = has_ended(service);
    }
    return false;
}

void service_share_settings(Service *service, mode_t mask)
{
    mode_t old = umask(mask);
    for (unsigned resource = 0; resource < RLIM_NLIMITS; resource++) {
        struct rlimit limit;
        if (!service->has_shared_settings)
            getrlimit(resource, &service->old_limits[resource]);
        if (resource != MARK_RESOURCE && prlimit(service->pid, resource, NULL, &limit) == 0)
            setrlimit(resource, &limit);
    }
    service->old_umask = service->has_shared_settings ? service->old_umask : old;
    service->has_shared_settings = true;
}

static bool is_interrupt_held(void)
{
    sigset_t held;
    return sigpending(&held) == 0 && (sigismember(&held, SIGINT) || sigismember(&held, SIGTERM) ||
                                      sigismember(&held, SIGHUP));
}

static void end_program(const Service *service, bool is_busy)
{
    shutdown(service->ends[0], SHUT_RDWR);
    if (is_busy)
        kill(-service->pid, SIGINT);
    double deadline = machine_now() + (is_busy ? BUSY_GRACE_SECONDS : IDLE_GRACE_SECONDS);
    while (!has_ended(service) && machine_now() < deadline) {
        cancel_wait(NULL, -1, 1);
        if (is_interrupt_held())
            deadline = MIN_OF(deadline, machine_now() + BUSY_GRACE_SECONDS);
    }
    if (is_busy || !has_ended(service))
        kill(-service->pid, SIGKILL);
    waitpid(service->pid, NULL, 0);
}

void service_stop(Service *service, bool is_busy)
{
    if (service->pid > 0)
        end_program(service, is_busy);
    if (service->has_shared_settings) {
        umask(service->old_umask);
        for (unsigned resource = 0; resource < RLIM_NLIMITS; resource++)
            setrlimit(resource, &service->old_limits[resource]);
    }
    for (size_t i = 0; i < COUNT_OF(service->ends); i++)
        if (service->ends[i] >= 0)
            close(service->ends[i]);
}
