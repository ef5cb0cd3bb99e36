/* A process that undoes unfinished work if relit is killed. It is a copy of relit as it was at the
 * start, outside relit's process group, and does nothing while relit lives. */
#ifndef HARNESS_OS_GUARDIAN_H
#define HARNESS_OS_GUARDIAN_H
#include "harness/os/process_group.h"

/* Zeroed, there is none. */
typedef struct {
    pid_t pid;
} Guardian;

/* Runs in the copy, which has no other thread, and no descriptor but the standard three. */
typedef void GuardianTask(void *context);

/* Before `undo`, the guardian kills `writers`, which may be NULL. Returns 0 or an errno value. */
int guardian_start(Guardian *guardian, const ProcessGroup *writers, GuardianTask *undo,
                   void *context);
/* Ends it, if there is one, without its task being done. */
void guardian_dismiss(Guardian *guardian);
#endif
