/* Decides where relit stands in for FileCheck, split-file, not and count. */
#ifndef HARNESS_SHELL_STAND_IN_H
#define HARNESS_SHELL_STAND_IN_H
#include "harness/shell/plan.h"

/* Adds the `not` programs that lead `args` to the plan, and returns the arguments without them. */
StrList stand_in_take_wrappers(Shell *shell, Plan *plan, StrList args);

/* The builtin that serves for the command of this name, or NULL. */
BuiltinFunction *stand_in_choose(const Shell *shell, const Env *env, Str name);
#endif
