/* Watches a tool with ptrace from its execve to the moment before `main`, and then lets it go. */
#ifndef HARNESS_WARM_STARTUP_H
#define HARNESS_WARM_STARTUP_H
#include "harness/process/spawn.h"
#include "harness/warm/calls.h"

/* The tool must have been started with a `server_socket` and one argument after its name.
 * Returns NULL and what a start costs, or why the tool must start normally. In that case it has
 * been killed. It is never reaped here. */
const char *startup_watch(const CallJudge *judge, const Cancel *cancel, double *seconds);
#endif
