/* In a bash script the system's diff gives the verdict. relit reads the two sides just before it
 * starts, so that a failure can be explained and updated as one of the builtin's is. */
#ifndef HARNESS_SHELL_SYSTEM_DIFF_H
#define HARNESS_SHELL_SYSTEM_DIFF_H
#include "harness/shell/plan.h"

/* Sets the plan's `diff_operands`, if they can be told from its flags. */
void system_diff_plan(Shell *shell, Plan *plan, bool reads_pipe);

/* Leaves the note in the plan's record. What it takes from standard input, it puts in a file that
 * becomes the plan's. Returns 0 or an errno value. */
int system_diff_read_sides(Shell *shell, Plan *plan, Arena *arena, Input *in);
#endif
