/* The grammar of the internal shell. Touches no files and keeps no state. */
#ifndef HARNESS_SCRIPT_SHELL_PARSE_H
#define HARNESS_SCRIPT_SHELL_PARSE_H
#include "harness/model/command.h"

typedef struct {
    Str at; /* In the line. */
    const char *message;
} ShellSyntaxError;

/* A blank line has no pipelines. */
bool shell_parse(Arena *arena, Str line, ShellPipelines *pipelines, ShellSyntaxError *error);
/* With bash's blanks and backslashes. The result is right only if bash_subset.h admits the line. */
bool shell_parse_for_bash(Arena *arena, Str line, ShellPipelines *pipelines,
                          ShellSyntaxError *error);
#endif
