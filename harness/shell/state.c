#include "harness/shell/state.h"

#include <signal.h>

__attribute__((format(printf, 4, 0))) static void
end_test(Shell *shell, ShellOutcome outcome, int status, const char *format, va_list arguments)
{
    if (shell_has_ended(shell))
        return;
    Buf message = buf_new(shell->arena);
    buf_vprintf(&message, format, arguments);
    shell->result->message = buf_str(&message);
    shell->result->outcome = outcome;
    shell->result->status = status;
}

bool shell_fail(Shell *shell, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    end_test(shell, SHELL_FAILED, STATUS_NOT_FOUND, format, arguments);
    va_end(arguments);
    return false;
}

bool shell_give_up(Shell *shell, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    end_test(shell, SHELL_UNRESOLVED, 1, format, arguments);
    va_end(arguments);
    return false;
}

void shell_cancel(Shell *shell)
{
    shell->result->outcome = SHELL_CANCELLED;
    shell->result->status = -SIGKILL;
    shell->result->message = (Str){0};
}
