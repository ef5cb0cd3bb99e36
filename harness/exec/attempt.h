/* One run of one test file, with all that is known of it. Explanations and updates read this. */
#ifndef HARNESS_EXEC_ATTEMPT_H
#define HARNESS_EXEC_ATTEMPT_H
#include "harness/exec/scratch.h"
#include "harness/model/result.h"
#include "harness/script/expand.h"
#include "harness/shell/shell.h"

typedef struct {
    bool exclude_xfail, no_execute, per_test_coverage;
    bool waives_requirements; /* --filter-requires has chosen the tests by them. */
} ExecOptions;

typedef struct {
    const Test *test;
    Scratch *scratch;
    Source source;
    Script script;
    Expansion expansion;
    Str exec_folder, output_folder;
    Env env;
    bool expected_to_fail;
    ResultCode code; /* Before XFAIL is applied. SKIPPED if the run was stopped meanwhile. */
    Str reason;      /* What decided the code, if the shell did not. */
    bool has_run;    /* Whether `shell` is filled in. */
    ShellResult shell;
} Attempt;

typedef struct {
    bool keeps_notes;   /* Of commands that passed, too. */
    bool keeps_scratch; /* For a retry, which sees what the attempt before it left. */
    const FsObserver *observer;
    bool collects_check_input; /* FileCheck notes its input unchecked, so PASS is no verdict. */
} AttemptMode;

/* Reads the file as it now is and expands it. Returns false if that already decides `code`. */
bool attempt_prepare(Arena *arena, ExecOptions options, Scratch *scratch, const Test *test,
                     Attempt *attempt);

/* Runs a prepared attempt under the test's timeout. It may be called again for another try. Call
 * `shell_result_release(&attempt->shell)` before the arena ends. */
void attempt_execute(Arena *arena, Worker *worker, AttemptMode mode, Attempt *attempt);

/* Whether it uses %T, and would find no file there but those named after tests. */
bool attempt_finds_shared_part_empty(const Attempt *attempt);

/* lit's full log of the attempt, or the reason why it has none. */
Str attempt_log(Arena *arena, const Attempt *attempt);
#endif
