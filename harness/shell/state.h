/* The internal shell while it runs one test. */
#ifndef HARNESS_SHELL_STATE_H
#define HARNESS_SHELL_STATE_H
#include "harness/os/pump.h"
#include "harness/shell/shell.h"

typedef struct BashState BashState;

typedef struct {
    Arena *arena; /* The result's. */
    const ShellJob *job;
    ShellResult *result;
    const ShellLine *line;
    Fs fs;   /* Has the working folder. */
    Env env; /* Records share it, so it is copied before each change. */
    StrList folder_stack;
    ProcessSettings settings;
    size_t output_limit; /* For one stream. */
    size_t output_kept;  /* In all. */
    size_t decisive;     /* The index of the record that gave the last status, plus one. */
    BashState *bash;     /* Set while relit runs a script in bash's place. */
    VEC(Watch *) background;
} Shell;

/* These end the test, whatever negates or follows the command, and return false. The first is for
 * what lit fails with status 127, the second for what it leaves unresolved. */
bool shell_fail(Shell *shell, const char *format, ...) PRINTF_LIKE(2);
bool shell_give_up(Shell *shell, const char *format, ...) PRINTF_LIKE(2);
/* Overrides any other end. */
void shell_cancel(Shell *shell);

static inline bool shell_has_ended(const Shell *shell)
{
    return shell->result->outcome != SHELL_PASSED;
}
#endif
