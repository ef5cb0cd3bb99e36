/* Tells trouble of the machine, such as a full disk, from a command's own failure. It leaves a test
 * without a verdict, so neither `not` nor XFAIL may take it for the failure that they expect. */
#ifndef HARNESS_OS_MACHINE_FAULT_H
#define HARNESS_OS_MACHINE_FAULT_H
#include "harness/os/spawn.h"

/* Whether this errno value means that descriptors, processes, memory or the disk gave out. */
bool machine_fault_is(int error);
/* The same for a failed write to `fd`. A device such as /dev/full is meant to refuse. */
bool machine_fault_is_on(int fd, int error);
bool machine_fault_is_disk_full(Str folder);
/* The line in which a shell says that it met one; empty if there is none. A shell names itself by
 * its script, or else as it was called. */
Str machine_fault_find_in_shell_errors(Str errors, Str shell_name);
/* Whether a program, or one that it started, ran into a limit on file size that relit also has. */
bool machine_fault_is_file_limit(Ending ending, Str errors);

/* For relit when a test's shell has started it through one of the run's links, where an exit status
 * is all else that it can give. Does nothing if it was started otherwise. */
void machine_fault_leave_note(Arena *arena, Str text);
/* Takes the note that one of the worker's processes left in the run's `temporary` folder, if any.
 */
Str machine_fault_take_note(Arena *arena, Str temporary, const ProcessGroup *worker);
#endif
