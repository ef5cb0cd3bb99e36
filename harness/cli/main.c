#include "base/command.h"
#include "base/manual.h"
#include "base/path.h"
#include "harness/builtins/stand_ins.h"
#include "harness/cli/commands.h"
#include "harness/debug/intercept.h"

static int manual_main(Arena *arena, StrList args);
static const CommandSpec manual_command = {MANUAL_COMMAND("relit"), .run = manual_main};

const CommandSpec *const relit_commands[] = {
    &run_command,  &debug_command, &check_command,  &split_command,
    &not_command,  &count_command, &init_command,   &generate_command,
    &lint_command, &merge_command, &manual_command, NULL,
};

static int manual_main(Arena *arena, StrList args)
{
    return manual_run(arena, &(Manual){&run_command, relit_commands}, &manual_command, args);
}

static int run_as(Arena *arena, Str own_path, StrList args)
{
    if (str_is(path_name(own_path), INTERCEPT_NAME))
        return intercept_main(arena, own_path, args);
    const StandIn *linked = stand_in_find(path_name(own_path));
    const CommandSpec *command = linked ? linked->command : command_find(relit_commands, &args);
    return (command ? command : &run_command)->run(arena, args);
}

int main(int argc, char **argv)
{
    Arena arena = {0};
    int status = run_as(&arena, str_from(argv[0]), strlist_from_argv(&arena, argc - 1, argv + 1));
    arena_free(&arena);
    return status;
}
