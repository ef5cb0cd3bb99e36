/* Works out what a parsed command means: what runs, with which arguments, environment and streams,
 * and how its end becomes a status. */
#ifndef HARNESS_SHELL_PLAN_H
#define HARNESS_SHELL_PLAN_H
#include "harness/shell/actions.h"
#include "harness/shell/redirect.h"

typedef struct {
    CommandRecord record;
    /* With neither of these, the record's program runs. */
    ShellAction *action;
    BuiltinFunction *builtin;
    bool streams_input; /* The builtin need not wait for the commands before it to end. */
    Routes routes;
    ProcessSettings settings;
    size_t negations; /* The shell's own `not` and `!`. */
    bool crash_fails; /* They are a single `not`. */
    /* The `not` programs that relit stands in for, outermost first: whether each has --crash. */
    VEC(bool) wrappers;
    /* The rest is for a command of a bash script. */
    bool follows_bash;
    bool is_for_bash;   /* The program is a bash that runs this one command. */
    bool ignores_pipe;  /* The program is known to end without reading the pipe before it. */
    StrList start_args; /* What the program gets in place of the record's `args` and `env`. */
    Env start_env;
    Str start_path;        /* The program's, as bash would spell it; may be empty. */
    StrList diff_operands; /* If the program is diff, and starts once relit has read these. */
    Str diff_lacks;        /* The one of them that was missing as the pipeline began, if any. */
} Plan;

/* With the shell's folder, environment and settings, and no redirects. */
Plan plan_new(const Shell *shell, const ShellCommand *command);

/* Opens the command's files, or ends the test. Call `redirect_close` either way. */
bool plan_command(Shell *shell, const ShellCommand *command, bool stands_alone, Plan *plan);
/* For a program that is named outside any RUN line. */
bool plan_program(Shell *shell, StrList args, Plan *plan);

/* Sets the record's status from its exit code or signal. Returns what a `not` program would say of
 * that end, or NULL. */
const char *plan_conclude(Plan *plan);
#endif
