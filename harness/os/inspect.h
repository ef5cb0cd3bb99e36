/* Looks into another process: reads its memory and counters, and steps through its system calls
 * with ptrace. */
#ifndef HARNESS_OS_INSPECT_H
#define HARNESS_OS_INSPECT_H
#include "base/cancel.h"

#include <limits.h>
#include <pthread.h>
#include <stdint.h>
#include <sys/types.h>

/* These return 0 or an errno value; the last ENAMETOOLONG for a text that does not end. */
int inspect_memory(pid_t process, uint64_t address, void *into, size_t count);
int inspect_write_memory(pid_t process, uint64_t address, const void *from, size_t count);
int inspect_path(pid_t process, uint64_t address, char path[PATH_MAX]);

double inspect_processor_seconds(pid_t process);
/* Whether it runs, or waits only for a processor or the disk. */
bool inspect_is_busy(pid_t process);

/* The bytes that a process, its threads and the children that it has waited for have written. */
typedef struct {
    uint64_t by_calls; /* To anything, with `write` and its like. */
    uint64_t for_disk; /* Through a mapping too, but only where `inspect_counts_writes_in`. */
} WriteCounters;

/* Call while the process runs. Returns a descriptor for the caller to close, or a negative number.
 */
int inspect_open_counters(pid_t process);
/* Call once, before the process is reaped. */
bool inspect_read_counters(int fd, WriteCounters *counters);
bool inspect_counts_writes_in(const char *folder);

/* For a child that was started with `is_traced`, on the thread that started it. */
typedef struct {
    pid_t pid;
    const Cancel *cancel;
    int done_fd;
    pthread_t guard; /* Kills the child on a cancellation, as a ptrace stop cannot be polled for. */
    uint64_t call, args[6];
} Stepper;

typedef enum { STEP_ENTERS_CALL, STEP_LEAVES_CALL, STEP_CRASHED, STEP_ENDED, STEP_FAILED } StepKind;

/* Waits for the child's execve. Call `stepper_close` either way. */
bool stepper_open(Stepper *stepper, pid_t pid, const Cancel *cancel);
/* Runs to the next stop. On the way into a call, sets `call` and `args`. */
StepKind stepper_step(Stepper *stepper);
/* Lets the child run free if `releases`, and returns whether it does. Otherwise the child is
 * killed, but not reaped. */
bool stepper_close(Stepper *stepper, bool releases);
#endif
