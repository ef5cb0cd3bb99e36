/* The words that change how the rest of a command runs: `env` with its settings, `not` and `!`. */
#ifndef HARNESS_SCRIPT_PREFIX_H
#define HARNESS_SCRIPT_PREFIX_H
#include "harness/os/env.h"

/* How many of the first words belong to one prefix, taking the first to be `name`; 0 if that is no
 * prefix. The settings of `env` are applied to `env`. */
size_t prefix_read(Arena *arena, Str name, StrList words, Env *env);
#endif
