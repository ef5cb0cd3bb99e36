/* profmatch's commands, each defined in the file of its name. */
#ifndef MATCHER_CLI_COMMANDS_H
#define MATCHER_CLI_COMMANDS_H
#include "base/options.h"

extern const CommandSpec opt_command, profdata_merge_command, profdata_show_command,
    profgen_command, report_command;
#endif
