/* One call of a builtin: all that it may touch. A builtin returns its exit status, never exits,
 * and keeps no state. */
#ifndef HARNESS_BUILTINS_CALL_H
#define HARNESS_BUILTINS_CALL_H
#include "harness/builtins/fs.h"
#include "harness/builtins/stream.h"
#include "harness/model/record.h"

typedef struct {
    Arena *arena;
    StrList args; /* The first is the command as it was written. */
    const Env *env;
    const Fs *fs;
    Input *in;
    Stream *out, *err;
    const Cancel *cancel; /* May be NULL. Once it is raised, the status is ignored. */
    CallNotes notes;
    /* Set when a limit of relit's or a fault of the machine left it without a verdict: "cannot
     * ...". */
    Str met_limit;
    /* FileCheck only notes its input, and succeeds: for writing checks, never for a verdict. */
    bool collects_check_input;
} Call;

typedef int BuiltinFunction(Call *call);

/* Sets `met_limit` if the call's input, output or files met a fault. `in` is what lies behind its
 * input, if that is a descriptor. */
void call_note_faults(Call *call, const FdInput *in);

/* Runs the builtin, which also fails if its output could not be written. */
int call_run(Call *call, BuiltinFunction *builtin);

/* Whether opening this path would give relit's standard input where the call's is meant. */
bool call_names_input(Str path);

/* Reads a file, or standard input for "-" and /dev/stdin. The text is in the call's arena, is
 * followed by a NUL, and is the caller's to change. Returns 0 or an errno value. */
int call_read(Call *call, Str path, Str *text);

/* An OptionFileReader whose context is the Call. */
int call_read_option_file(void *call, Arena *arena, Str path, Str *text);

/* Writes "COMMAND: message" and a line end to the error stream, and returns `status`. */
int call_fail(Call *call, int status, const char *format, ...) PRINTF_LIKE(3);

/* Runs a builtin on the process's own streams, folder and environment. `args` follow `name`. */
int builtin_run_standalone(Arena *arena, BuiltinFunction *builtin, Str name, StrList args);
#endif
