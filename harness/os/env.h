/* The environment of one test or command. The process's own is never changed. */
#ifndef HARNESS_OS_ENV_H
#define HARNESS_OS_ENV_H
#include "base/str.h"

typedef struct {
    StrList entries; /* "NAME=value", each followed by a NUL. */
} Env;

Env env_of_process(Arena *arena);
/* Changing the copy leaves the original alone. The entries' text is shared. */
Env env_copy(Arena *arena, const Env *env);

/* `ptr` is NULL if the variable is not set. */
Str env_get(const Env *env, Str name);
void env_set(Arena *arena, Env *env, Str name, Str value);
void env_unset(Env *env, Str name);

/* Puts folders before those already in PATH. */
void env_prepend_path(Arena *arena, Env *env, StrList folders);
#endif
