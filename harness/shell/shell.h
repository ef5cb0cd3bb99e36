/* Runs a test's expanded RUN lines once, and records what each command did. */
#ifndef HARNESS_SHELL_SHELL_H
#define HARNESS_SHELL_SHELL_H
#include "harness/builtins/call.h"
#include "harness/builtins/stand_ins.h"
#include "harness/os/workers.h"
#include "harness/script/shell_parse.h"

typedef struct {
    ShellLines lines;
    Str cwd; /* Absolute. */
    const Env *env;
    bool pipefail;
    Str bash_script; /* If not empty, the lines are for bash, and this is its file for them. */
    StandInFiles *stand_ins; /* NULL to start FileCheck, split-file, not and count as programs. */
    unsigned linked_tools, tools_under_test; /* As in Config. */
    bool keep_notes;                         /* Keep the notes of pipelines that passed, too. */
    bool collects_check_input;               /* See `Call`. It does not apply under `not`. */
    const Cancel *cancel;                    /* May be NULL. */
    const FsObserver *observer;              /* May be NULL. */
    ProcessGroup *worker;
} ShellJob;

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

typedef struct {
    StrList args; /* A name without a slash is looked up in PATH. */
    const Env *env;
    Str name; /* What to call it if it is slow; empty to leave it off the clock. */
    double timeout;
    size_t max_output; /* Kept of each stream; 0 for the usual amount. */
    Str cwd;           /* Absolute; empty for relit's own folder. */
} ProgramJob;

/* Runs one program, and returns whether its time ran out. The result has one
 * command, and needs no release. */
bool shell_run_program(Arena *arena, Worker *worker, ProgramJob job, ShellResult *result);
#endif
