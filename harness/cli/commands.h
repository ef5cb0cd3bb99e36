/* relit's commands. Those that are also builtins are defined beside the builtin. */
#ifndef HARNESS_CLI_COMMANDS_H
#define HARNESS_CLI_COMMANDS_H
#include "base/options.h"

extern const CommandSpec run_command, check_command, split_command, not_command, count_command,
    init_command, lint_command, merge_command;

/* All that --help lists, ending with NULL. */
extern const CommandSpec *const relit_commands[];
#endif
