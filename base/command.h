/* Picks one of a program's commands by the first words of its command line. */
#ifndef BASE_COMMAND_H
#define BASE_COMMAND_H
#include "base/options.h"

/* The list ends with NULL. On a match, removes the command's own words from `args`. */
const CommandSpec *command_find(const CommandSpec *const *commands, StrList *args);
#endif
