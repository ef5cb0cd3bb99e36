/* Decides whether a script for bash keeps to the part of bash that relit runs by itself. Whatever
 * is not known to mean the same is outside it. Touches no files and keeps no state. */
#ifndef HARNESS_SCRIPT_BASH_SUBSET_H
#define HARNESS_SCRIPT_BASH_SUBSET_H
#include "harness/model/command.h"
#include "harness/os/env.h"

/* Fills `parsed`, which has a place for each line. Returns an empty slice, or else why the script
 * needs bash, as in "it uses '$'". `env` is what bash would start with. */
Str bash_subset_parse(Arena *arena, ShellLines lines, const Env *env, ShellPipelines *parsed);

/* Whether bash itself gives this variable its value: PWD, OLDPWD, SHLVL and `_`. */
bool bash_subset_is_shell_variable(Str name);
/* Whether the redirect is one of 2>&1, >&2 and their like, which name no file. */
bool bash_subset_copies_stream(const ShellRedirect *redirect);
#endif
