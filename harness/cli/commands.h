/* relit's commands. Those that are also builtins are defined beside the builtin. */
#ifndef HARNESS_CLI_COMMANDS_H
#define HARNESS_CLI_COMMANDS_H
#include "harness/builtins/builtins.h"

extern const CommandSpec run_command, debug_command, init_command, generate_command, lint_command,
    merge_command;

/* All that --help lists, ending with NULL. */
extern const CommandSpec *const relit_commands[];
#endif
