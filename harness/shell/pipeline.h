/* Runs the commands of one pipeline and adds their records to the result. Programs start together;
 * builtins then take turns on the worker's thread, from left to right. */
#ifndef HARNESS_SHELL_PIPELINE_H
#define HARNESS_SHELL_PIPELINE_H
#include "harness/shell/state.h"

/* These return the status, which does not count if the test has ended. */
int pipeline_run(Shell *shell, const ShellPipeline *pipeline);
int pipeline_run_program(Shell *shell, StrList args);
#endif
