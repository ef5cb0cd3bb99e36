#include "harness/os/guardian.h"

#include "harness/os/spawn.h"

#include <signal.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { RELIT_PLACE = STDERR_FILENO + 1, MAX_WAIT_MILLISECONDS = 100 };

/* A killed process may yet finish a system call. One that is never reaped stays in its group, so
 * the wait has a limit. */
static void end_group(pid_t group)
{
    for (int waited = 0; waited < MAX_WAIT_MILLISECONDS && kill(-group, SIGKILL) == 0; waited++)
        cancel_wait(NULL, -1, 1);
}

/* It keeps the standard streams, so whoever reads relit's output to its end sees the work undone.
 * Its name keeps it from being killed along with relit by name. */
static _Noreturn void stand_by(int relit, const ProcessGroup *writers, GuardianTask *undo,
                               void *context)
{
    prctl(PR_SET_NAME, "guardian");
    dup2(relit, RELIT_PLACE);
    close_range(RELIT_PLACE + 1, ~0u, 0);
    if (cancel_wait(NULL, RELIT_PLACE, -1)) {
        if (writers)
            end_group(process_group_id(writers));
        undo(context);
    }
    _exit(0);
}

int guardian_start(Guardian *guardian, const ProcessGroup *writers, GuardianTask *undo,
                   void *context)
{
    int relit = (int)syscall(SYS_pidfd_open, getpid(), 0);
    if (relit < 0)
        return errno;
    pid_t pid = fork();
    if (pid == 0)
        stand_by(relit, writers, undo, context);
    int error = pid < 0 ? errno : 0;
    close(relit);
    if (!error) {
        setpgid(pid, pid);
        guardian->pid = pid;
    }
    return error;
}

void guardian_dismiss(Guardian *guardian)
{
    if (guardian->pid > 0)
        process_abort((Child){guardian->pid, -1});
    guardian->pid = 0;
}
