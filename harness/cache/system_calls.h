/* What each system call means for a recording. One that is not modelled here, and that the filter
 * does not let through, keeps the test from being stored. */
#ifndef HARNESS_CACHE_SYSTEM_CALLS_H
#define HARNESS_CACHE_SYSTEM_CALLS_H
#include "harness/cache/recording.h"

#include <linux/seccomp.h>
#include <sys/types.h>

/* The calling thread must be stopped at the call. `arena` is for the call alone. */
void system_call_record(Recording *recording, Arena *arena, pid_t caller,
                        const struct seccomp_data *call);
#endif
