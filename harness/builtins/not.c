#include "harness/builtins/not.h"

#include "harness/builtins/builtins.h"
#include "harness/os/machine_fault.h"

#include <errno.h>

int not_status(bool expects_crash, Ending ending, const char **remark)
{
    if (ending.signal) {
        *remark = process_signal_name(ending.signal);
        return !expects_crash;
    }
    if (ending.code == STATUS_NOT_FOUND)
        *remark = file_error(ENOENT);
    if (ending.code == STATUS_NOT_EXECUTABLE)
        *remark = "Program could not be executed";
    return expects_crash || ending.code == 0 || ending.code == STATUS_NOT_FOUND ||
           ending.code == STATUS_NOT_EXECUTABLE;
}

void not_quieten_crashes(Arena *arena, Env *env)
{
    const Str names[] = {STR("LLVM_DISABLE_CRASH_REPORT"), STR("LLVM_DISABLE_SYMBOLIZATION")};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (!env_get(env, names[i]).ptr)
            env_set(arena, env, names[i], STR("1"));
}

void not_report_start_error(Stream *err, Str command, int error)
{
    stream_printf(err, "error: unable to %s `%.*s'%s: %s\n", error == ENOENT ? "find" : "run",
                  STR_ARG(command), error == ENOENT ? " in PATH" : "", file_error(error));
}

static int run_program(Call *call)
{
    StrList args = strlist_skip(call->args, 1);
    Env env = env_copy(call->arena, call->env);
    bool expects_crash = args.len > 0 && str_is(args.items[0], "--crash");
    if (expects_crash) {
        args = strlist_skip(args, 1);
        not_quieten_crashes(call->arena, &env);
        setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    }
    if (args.len == 0)
        return call_fail(call, 1, "no command was given");
    Ending ending = {0};
    int error = process_run_inheriting(call->arena, args, &env, &ending);
    if (error) {
        if (machine_fault_is(error))
            *call->fs->fault = error;
        not_report_start_error(call->err, args.items[0], error);
        return 1;
    }
    const char *remark = NULL;
    int status = not_status(expects_crash, ending, &remark);
    if (remark)
        stream_printf(call->err, "error: %s\n", remark);
    return status;
}

static int not_main(Arena *arena, StrList args)
{
    int status;
    if (builtin_answer_help(arena, &not_command, args, &status))
        return status;
    return builtin_run_standalone(arena, run_program, STR("not"), args);
}

const CommandSpec not_command = {
    .name = "relit not",
    .operands = "[--crash] COMMAND [ARGUMENT...]",
    .summary = "Run a command that is expected to fail",
    .description = "Exits with 0 if the command exits with a status other than 0, 126 and 127. "
                   "After --crash, exits with 0 only if a signal kills the command. Otherwise "
                   "exits with 1.",
    .run = not_main,
};
