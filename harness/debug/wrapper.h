/* How an intercepted call is handed to the user: under a command of their choice, or in a shell. */
#ifndef HARNESS_DEBUG_WRAPPER_H
#define HARNESS_DEBUG_WRAPPER_H
#include "harness/debug/intercept.h"
#include "harness/os/foreground.h"

typedef struct {
    Str program;   /* Found by the user's own PATH and folder. */
    StrList words; /* With the program's name. */
} Wrapper;

/* `command` is split into words; if its `ptr` is NULL, the user's shell is meant. */
bool wrapper_find(Arena *arena, Str command, Wrapper *wrapper, Diag *diag);

/* gdb and lldb keep the terminal, and are told of the input for their program. Any other command
 * gets that input itself, to pass on. */
ForegroundJob wrapper_job(Arena *arena, const Wrapper *wrapper, const InterceptedCall *call);
#endif
