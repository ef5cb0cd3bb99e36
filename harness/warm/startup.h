/* Decides whether a tool can be kept warm: by its file, and by what it does before `main`. */
#ifndef HARNESS_WARM_STARTUP_H
#define HARNESS_WARM_STARTUP_H
#include "harness/os/spawn.h"
#include "harness/warm/startup_calls.h"

/* Adds the program and its loader to the footprint. Returns NULL, or why it must start normally. */
const char *startup_check_program(Arena *arena, Str path, Footprint *footprint);

/* The tool must have been started with a `server_socket` and `is_traced`.
 * Returns NULL and what a start costs, or why the tool must start normally. In that case it has
 * been killed. It is never reaped here. */
const char *startup_watch(const StartupChecker *checker, const Cancel *cancel, double *seconds);
#endif
