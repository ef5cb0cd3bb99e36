/* relit debug: runs a test as far as one RUN line, and shows that line's output or hands its
 * program to the user. */
#ifndef HARNESS_DEBUG_DEBUG_H
#define HARNESS_DEBUG_DEBUG_H
#include "harness/exec/attempt.h"
#include "harness/run/session.h"

typedef struct {
    ExecOptions exec;
    size_t line; /* Any line of the RUN command; 0 for the one that fails. */
    Str under;   /* A command; `ptr` is NULL if there is none. */
    Str stage;   /* Which program of the line goes under it: a number or a name. */
    bool opens_shell, colour;
} DebugOptions;

/* For the session's one test. Prints as it goes, and returns the exit status. */
int debug_test(Session *session, const DebugOptions *options);
#endif
