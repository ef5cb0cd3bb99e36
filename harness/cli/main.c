#include "base/command.h"
#include "base/manual.h"
#include "base/path.h"
#include "harness/builtins/stand_ins.h"
#include "harness/cli/commands.h"

static int manual_main(Arena *arena, StrList args);
static const CommandSpec manual_command = {MANUAL_COMMAND("relit"), .run = manual_main};

const CommandSpec *const relit_commands[] = {
    &run_command,  &check_command, &split_command, &not_command,    &count_command,
    &init_command, &lint_command,  &merge_command, &manual_command, NULL,
};

static int manual_main(Arena *arena, StrList args)
{
    return manual_run(arena, &(Manual){&run_command, relit_commands}, &manual_command, args);
}

int main(int argc, char **argv)
{
    Arena arena = {0};
    StrList args = strlist_from_argv(&arena, argc - 1, argv + 1);
    const StandIn *linked = stand_in_find(path_name(str_from(argv[0])));
    const CommandSpec *command = linked ? linked->command : command_find(relit_commands, &args);
    int status = (command ? command : &run_command)->run(&arena, args);
    arena_free(&arena);
    return status;
}
