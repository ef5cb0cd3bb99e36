/* Works out what a command of a bash script means, where relit runs the script itself. A command
 * that keeps no state and that relit does not imitate, such as printf, gets a bash of its own. */
#ifndef HARNESS_SHELL_BASH_PLAN_H
#define HARNESS_SHELL_BASH_PLAN_H
#include "harness/shell/plan.h"

/* As `plan_command`, for the pipeline's command at `index`. */
bool bash_plan_command(Shell *shell, const ShellPipeline *pipeline, size_t index, Plan *plan);

/* For a program that could not be started: bash has its own words and statuses for that, and runs
 * a script that has no '#!' line. Returns false if the plan is already for bash. */
bool bash_plan_hand_over(Shell *shell, Plan *plan);
#endif
