/* Runs a test's lines as one bash script, as lit's external shell does. */
#ifndef HARNESS_SHELL_BASH_H
#define HARNESS_SHELL_BASH_H
#include "harness/shell/state.h"

/* Returns the status, and sets the shell's line to the last one that began, if that is known. */
int bash_run(Shell *shell);
/* The path of the program. */
Str bash_find(Shell *shell);
#endif
