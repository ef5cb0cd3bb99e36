#include "harness/os/foreground.h"

#include "harness/os/process_group_state.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

enum { POLL_MILLISECONDS = 20 };

typedef struct {
    bool is_ours;
    struct termios modes; /* As relit found them. */
} Terminal;

/* With a pager behind it, relit shares the terminal, and must not take it from that. */
static Terminal find_terminal(void)
{
    Terminal terminal = {0};
    terminal.is_ours = isatty(STDOUT_FILENO) && tcgetpgrp(STDIN_FILENO) == getpgrp() &&
                       tcgetattr(STDIN_FILENO, &terminal.modes) == 0;
    return terminal;
}

/* From the background, this is allowed only while SIGTTOU is blocked. */
static void give_terminal(pid_t group, const struct termios *modes)
{
    sigset_t output_stop, before;
    sigemptyset(&output_stop);
    sigaddset(&output_stop, SIGTTOU);
    pthread_sigmask(SIG_BLOCK, &output_stop, &before);
    tcsetpgrp(STDIN_FILENO, group);
    tcsetattr(STDIN_FILENO, TCSADRAIN, modes);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

typedef struct {
    const char *program, *cwd, *input;
    char **argv, **envp;
    int report; /* Takes the errno value if the program does not start. */
} Start;

static bool take_input(const char *path)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    return fd >= 0 && dup2(fd, STDIN_FILENO) == STDIN_FILENO;
}

static _Noreturn void become_program(const Start *start, const Terminal *terminal, mode_t mask)
{
    if (terminal->is_ours && setpgid(0, 0) == 0)
        give_terminal(getpid(), &terminal->modes);
    sigset_t none;
    sigemptyset(&none);
    signal(SIGPIPE, SIG_DFL);
    signal(SIGXFSZ, SIG_DFL);
    pthread_sigmask(SIG_SETMASK, &none, NULL);
    umask(mask);
    if (chdir(start->cwd) == 0 && (!*start->input || take_input(start->input)))
        execve(start->program, start->argv, start->envp);
    int error = errno;
    _exit(write(start->report, &error, sizeof error) < 0 ? STATUS_NOT_EXECUTABLE
                                                         : STATUS_NOT_FOUND);
}

/* Ctrl-Z stopped the program alone, and the user's shell waits for relit. */
static void stop_along_with(pid_t child, const Terminal *terminal)
{
    struct termios its_modes = terminal->modes;
    tcgetattr(STDIN_FILENO, &its_modes);
    give_terminal(getpgrp(), &terminal->modes);
    raise(SIGSTOP);
    if (tcgetpgrp(STDIN_FILENO) == getpgrp())
        give_terminal(child, &its_modes);
    kill(-child, SIGCONT);
}

static Ending wait_for(pid_t child, const Terminal *terminal, const Cancel *cancel)
{
    while (!cancel_is_raised(cancel)) {
        siginfo_t info = {0};
        if (waitid(P_PID, (id_t)child, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid)
            return process_reap((Child){child, -1});
        if (terminal->is_ours && waitid(P_PID, (id_t)child, &info, WSTOPPED | WNOHANG) == 0 &&
            info.si_pid)
            stop_along_with(child, terminal);
        cancel_wait(cancel, -1, POLL_MILLISECONDS);
    }
    return process_abort((Child){child, -1});
}

int foreground_run(Arena *arena, const ForegroundJob *job, const Cancel *cancel, Ending *ending)
{
    int report[2];
    if (pipe2(report, O_CLOEXEC) != 0)
        return errno;
    Start start = {str_c(arena, job->program),
                   str_c(arena, job->cwd),
                   str_c(arena, job->input),
                   process_string_array(arena, job->args),
                   process_string_array(arena, job->env->entries),
                   report[1]};
    Terminal terminal = find_terminal();
    pid_t child = fork();
    if (child == 0)
        become_program(&start, &terminal, job->umask);
    int error = child < 0 ? errno : 0;
    close(report[1]);
    if (child > 0) {
        if (read(report[0], &error, sizeof error) != sizeof error)
            error = 0;
        *ending = wait_for(child, &terminal, cancel);
    }
    close(report[0]);
    if (terminal.is_ours)
        give_terminal(getpgrp(), &terminal.modes);
    return error;
}
