/* --affected: runs only the tests that a change can have reached. */
#ifndef HARNESS_AFFECTED_AFFECTED_H
#define HARNESS_AFFECTED_AFFECTED_H
#include "harness/warm/warm.h"

typedef struct {
    bool is_on;
    bool is_strict, gives_notes;
    bool lists_used_files; /* Fills in the results' `used_files`. */
    ExecOptions exec;
    WarmOptions warm;
} AffectedOptions;

/* For one run that does not use the cache, and after the hook for warm tools. Only the hook may
 * use `arena` while tests run. */
AttemptHook *affected_hook_new(Arena *arena, AffectedOptions options);
#endif
