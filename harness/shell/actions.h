/* The builtins that act on the shell or on files and use no streams, such as cd and rm. They stand
 * alone in their pipeline, and ignore redirects. */
#ifndef HARNESS_SHELL_ACTIONS_H
#define HARNESS_SHELL_ACTIONS_H
#include "harness/shell/state.h"

/* Returns the exit status, which does not count if it has ended the test. */
typedef int ShellAction(Shell *shell, Call *call);

/* NULL if there is none of this name. */
ShellAction *action_find(Str name);
#endif
