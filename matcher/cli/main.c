#include "base/command.h"
#include "base/file.h"
#include "base/help.h"
#include "base/manual.h"
#include "matcher/cli/commands.h"

#include <signal.h>
#include <unistd.h>

static const CommandSpec program = {
    .name = "profmatch",
    .operands = "COMMAND [FLAGS] FILE...",
    .summary = "Match MemProf and sample profiles against LLVM IR, without LLVM.",
};

static int manual_main(Arena *arena, StrList args);
static const CommandSpec manual_command = {MANUAL_COMMAND("profmatch"), .run = manual_main};

static const CommandSpec *const commands[] = {
    &opt_command,
    &profdata_merge_command,
    &profdata_show_command,
    &profgen_command,
    &report_command,
    &manual_command,
    NULL,
};

static int manual_main(Arena *arena, StrList args)
{
    return manual_run(arena, &(Manual){&program, commands}, &manual_command, args);
}

static int run_without_command(Arena *arena, StrList args)
{
    Str first = args.len ? args.items[0] : (Str){0}, last = args.len ? *vec_last(&args) : first;
    bool wants_help = str_is(last, "--help") || str_is(last, "-help") || str_is(last, "-h");
    Buf out = buf_new(arena);
    if (str_is(last, "--version") || str_is(last, "-version")) {
        help_add_version(&out, str_from(program.name));
        return file_write_all(STDOUT_FILENO, buf_str(&out)) != 0;
    }
    if (!wants_help && args.len > 0) {
        Diag diag = diag_new(arena);
        args.len = str_is(first, "profdata") ? MIN_OF(args.len, 2) : 1;
        diag_fail(&diag, "'%s' is not a profmatch command", str_join(arena, args, STR(" ")).ptr);
        diag_flush(&diag);
    } else {
        help_add_command(&out, &program);
    }
    help_add_commands(&out, commands);
    return file_write_all(wants_help ? STDOUT_FILENO : STDERR_FILENO, buf_str(&out)) || !wants_help;
}

int main(int argc, char **argv)
{
    /* A write past the limit on file size then fails, and the unfinished file is removed. */
    signal(SIGXFSZ, SIG_IGN);
    Arena arena = {0};
    StrList args = strlist_from_argv(&arena, argc - 1, argv + 1);
    const CommandSpec *command = command_find(commands, &args);
    int status = command ? command->run(&arena, args) : run_without_command(&arena, args);
    arena_free(&arena);
    return status;
}
