/* --help and --version, written from a command's table. */
#ifndef BASE_HELP_H
#define BASE_HELP_H
#include "base/options.h"

/* If the help or the version was asked for, adds it and returns true. */
bool help_answer(Buf *out, const CommandSpec *spec, const ParsedOptions *parsed);

void help_add_command(Buf *out, const CommandSpec *spec);
/* A line for each command. The list ends with NULL. */
void help_add_commands(Buf *out, const CommandSpec *const *commands);
void help_add_version(Buf *out, Str program);

/* "-j, --threads=N" */
void help_add_synopsis(Buf *out, const Option *option);
static inline const char *help_dashes(Str name)
{
    return name.len == 1 ? "-" : "--";
}
#endif
