/* What bash keeps from one command to the next, for a script that relit runs in its place: the
 * working folder, the variables that it sets, and where it has found programs. */
#ifndef HARNESS_SHELL_BASH_STATE_H
#define HARNESS_SHELL_BASH_STATE_H
#include "harness/shell/state.h"

/* Gives the shell its `bash`, or ends the test. Call `bash_state_close` either way. */
bool bash_state_open(Shell *shell);
void bash_state_close(Shell *shell);

/* bash stays in a folder that has been moved or removed. Call this before each pipeline. */
void bash_state_follow_folder(Shell *shell);

/* The ShellActions. */
int bash_state_cd(Shell *shell, Call *call);
int bash_state_export(Shell *shell, Call *call);

/* As bash spells it: `name` itself if that has a slash. Empty if it is not found in the absolute
 * folders that begin PATH. bash remembers the place of a command that stands alone. */
Str bash_state_find_program(Shell *shell, Str name, bool remembers);
/* The same search, as `env` and `not` make it. */
Str bash_state_search_path(Shell *shell, const Env *env, Str name);

/* `env` with the variables that bash adds when it starts `program`. */
Env bash_state_environment(const Shell *shell, const Env *env, Str program);
#endif
