/* Runs a test's expanded RUN lines once, and records what each command did. */
#ifndef HARNESS_SHELL_SHELL_H
#define HARNESS_SHELL_SHELL_H
#include "harness/builtins/call.h"
#include "harness/process/worker.h"
#include "harness/shell/parse.h"

typedef struct {
    Str text;    /* After substitution, with %{readfile:...} still in it. */
    size_t line; /* Where it starts in the test file. */
    bool is_preamble;
} ShellLine;
typedef VEC(ShellLine) ShellLines;

typedef struct {
    ShellLines lines;
    Str cwd; /* Absolute. */
    const Env *env;
    bool pipefail;
    Str bash_script;      /* If not empty, the lines are written to this file and run by bash. */
    bool no_builtins;     /* Start FileCheck, split-file, not and count as programs. */
    bool keep_notes;      /* Keep the notes of pipelines that passed, too. */
    const Cancel *cancel; /* May be NULL. */
    const FsObserver *observer; /* May be NULL. */
    ProcessWorker *worker;
} ShellJob;

typedef struct {
    Str path; /* Absolute; empty if the stream is not redirected to a file. */
    bool append;
} RedirectRecord;

typedef struct {
    const ShellLine *line;       /* In the job. NULL for bash, unless a line failed. */
    const ShellCommand *command; /* As parsed; NULL for bash. */
    /* Its pipeline is the `pipeline_length` records from index `pipeline_start`. */
    size_t pipeline_start, pipeline_length;
    StrList words; /* The whole command after expansion, with any `env` and `not`. */
    StrList args;  /* The command that these run. */
    Str program;   /* The file that was started; empty for a builtin. */
    Str cwd;
    Env env;                 /* All of it; see `shell_env_changes`. */
    RedirectRecord files[3]; /* By descriptor. */
    bool err_joins_out;      /* 2>&1 */
    bool negated, expects_crash;
    int exit_code, signal; /* Of `args`; one of them at most is not 0. */
    int status;            /* After negation; minus the signal for a crash. */
    bool not_found;        /* There is no such program. */
    bool cancelled;
    Str out, err;      /* What nothing else read. Of a long text, the start and the end. */
    Str redirected[3]; /* The start of each file that a failed command wrote. */
    /* Kept for a pipeline that failed, for split-file, and with `keep_notes`. */
    CallNotes notes;
} CommandRecord;

typedef enum { SHELL_PASSED, SHELL_FAILED, SHELL_UNRESOLVED, SHELL_CANCELLED } ShellOutcome;

typedef struct {
    ShellOutcome outcome;
    int status;
    Str message;           /* Why the shell itself ended the test; else empty. */
    const ShellLine *line; /* Where a test that did not pass ended; may be NULL. */
    VEC(CommandRecord) commands;
    const CommandRecord *decisive; /* The command that gave the failing status; may be NULL. */
    LeakedProcesses leaked;        /* Still running at the end, and now killed. */
    ShellLines lines;              /* The job's. */
    size_t lines_reached;
    bool used_bash;
    bool lacks_verdict; /* It failed on a limit of relit's own. */
    VEC(Arena *) note_arenas;
} ShellResult;

/* The result lives in `arena` and borrows from the job's lines and environment. No process of the
 * test outlives the call. Call `shell_result_release` before the arena ends. */
void shell_run(Arena *arena, const ShellJob *job, ShellResult *result);
/* Frees the notes, which can be large. The rest of the result stays valid. */
void shell_result_release(ShellResult *result);

/* Adds lit's log of a test: "Exit Code: ..." and the "Command Output" sections. The commands'
 * bytes are added as they are. */
void shell_add_log(Buf *out, const ShellResult *result);

/* "RUN: at line 3", followed by a NUL. */
Str shell_line_label(Arena *arena, const ShellLine *line);

/* The arguments for `env` that turn `base` into the command's environment: "-u", "A", "B=1". */
StrList shell_env_changes(Arena *arena, const Env *base, const CommandRecord *record);

/* Runs one program with the job's folder, environment, cancel, observer and worker; its lines are
 * not used. A name without a slash is looked up in PATH. The result has one command, which keeps up
 * to `max_output` bytes of each stream, or the usual amount for 0. */
void shell_run_program(Arena *arena, const ShellJob *job, StrList args, size_t max_output,
                       ShellResult *result);
#endif
