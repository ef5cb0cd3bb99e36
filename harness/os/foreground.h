/* Runs a program for the user to work with, such as a debugger or a shell. */
#ifndef HARNESS_OS_FOREGROUND_H
#define HARNESS_OS_FOREGROUND_H
#include "harness/os/spawn.h"

typedef struct {
    Str program; /* Absolute. */
    StrList args;
    const Env *env;
    Str cwd;
    Str input; /* A file for its standard input; if empty, it has relit's. */
    mode_t umask;
} ForegroundJob;

/* The program shares relit's streams. If these are the terminal that relit has, the program has
 * that to itself until it ends, so that Ctrl-C reaches it alone. A raised `cancel` kills it.
 * Returns 0 or an errno value. */
int foreground_run(Arena *arena, const ForegroundJob *job, const Cancel *cancel, Ending *ending);
#endif
