/* Man pages and shell completions, written from the same tables as --help. */
#ifndef BASE_MANUAL_H
#define BASE_MANUAL_H
#include "base/options.h"

/* Prints the man page or a completion script, as `args` is "man", "bash" or "zsh", and returns the
 * exit status. `program` holds what applies when no command is named; the first word of its name
 * is the program's. The list of commands ends with NULL, and may hold `program` too. */
int manual_run(Arena *arena, const CommandSpec *program, const CommandSpec *const *commands,
               StrList args);
#endif
