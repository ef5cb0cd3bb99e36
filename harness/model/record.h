/* What each command of a test did, as the shell recorded it. */
#ifndef HARNESS_MODEL_RECORD_H
#define HARNESS_MODEL_RECORD_H
#include "harness/model/command.h"
#include "harness/os/env.h"
#include "harness/os/process_group.h"

typedef struct {
    Str path; /* Absolute; empty for standard input. */
    Str text; /* As read. */
    bool missing;
} DiffSide;

/* Left by a `diff` of two files, even when one of them is missing. */
typedef struct {
    DiffSide sides[2];
} DiffNote;

typedef struct {
    Str name, body; /* Both point into the input. */
    size_t line;    /* Of the separator, from 1. */
} SplitPart;
typedef VEC(SplitPart) SplitParts;

typedef struct {
    Str path, folder; /* Absolute; `path` is empty for standard input. */
    Str text;
    SplitParts parts;
    bool leading_lines;
} SplitNote;

/* What a builtin found, for explaining a failure and for updating a test. In the call's arena. */
typedef struct {
    const struct CheckReport *check;
    const DiffNote *diff;
    const SplitNote *split;
} CallNotes;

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
    Env env;                 /* All of it. */
    RedirectRecord files[3]; /* By descriptor. */
    bool err_joins_out;      /* 2>&1 */
    bool negated, expects_crash;
    int exit_code, signal; /* Of `args`; one of them at most is not 0. */
    int status;            /* After negation; minus the signal for a crash. */
    bool not_found;        /* There is no such program. */
    bool cancelled;
    bool was_launched; /* By a launcher, such as a warm tool's, and not by execve. */
    int error;         /* The errno value that kept it from starting or from opening a redirect. */
    Str out, err;      /* What nothing else read. Of a long text, the start and the end. */
    Str redirected[3]; /* The start of each file that a failed command wrote. */
    Str piped;         /* In a pipeline that failed, some of what 2>&1 sent to the next program. */
    LeakedProcesses holders; /* At a timeout, what held its output open after it had ended. */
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
    bool used_bash;  /* It ran the whole script, so `commands` has only bash itself. */
    Str bash_reason; /* Why, as in "it uses '$'". */
    VEC(Arena *) note_arenas;
} ShellResult;
#endif
