/* The rules of the `not` program, which the shell also applies without starting it. */
#ifndef HARNESS_BUILTINS_NOT_H
#define HARNESS_BUILTINS_NOT_H
#include "harness/builtins/stream.h"
#include "harness/os/env.h"
#include "harness/os/spawn.h"

/* What `not` exits with once its command has ended. If the command crashed or could not be run,
 * sets `remark` to what `not` says of that. */
int not_status(bool expects_crash, Ending ending, const char **remark);

void not_report_start_error(Stream *err, Str command, int error);

/* Spares a tool that is meant to crash its slow crash report. */
void not_quieten_crashes(Arena *arena, Env *env);
#endif
