/* Judges the system calls that a tool makes before `main`. A call is fine if a fork of the process
 * is then just what a fresh start would be; one that is not known to be fine is refused. */
#ifndef HARNESS_WARM_STARTUP_CALLS_H
#define HARNESS_WARM_STARTUP_CALLS_H
#include "harness/warm/footprint.h"

typedef struct {
    Arena *arena;
    pid_t pid; /* Traced by this thread, and stopped at the call. */
    Str cwd;
    Str library; /* The preloaded one, which is no part of the footprint. */
    Footprint *footprint;
} StartupChecker;

/* Notes any file that the call names. Returns NULL, or why the tool must start normally. */
const char *startup_call_check(const StartupChecker *checker, uint64_t number,
                               const uint64_t args[6]);
#endif
