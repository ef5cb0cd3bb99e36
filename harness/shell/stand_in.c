#include "harness/shell/stand_in.h"

#include "base/path.h"
#include "harness/builtins/builtins.h"
#include "harness/builtins/not.h"
#include "harness/script/prefix.h"

/* A relative path, or one below the Output folder, is a program of the test's own making. */
static bool stands_in(const Shell *shell, Str command, const char *tool)
{
    Str rest;
    if (shell->job->no_builtins || !str_is(path_name(command), tool))
        return false;
    if (!path_is_absolute(command))
        return str_is(command, tool);
    return !path_is_within(command, shell->job->cwd, &rest) ||
           !str_starts_with(rest, STR("Output/"));
}

static void add_wrapper(Arena *arena, Plan *plan, bool expects_crash)
{
    vec_push(arena, &plan->wrappers, expects_crash);
    if (!expects_crash)
        return;
    plan->record.expects_crash = true;
    plan->record.env = env_copy(arena, &plan->record.env);
    not_quieten_crashes(arena, &plan->record.env);
    process_set_limit(&plan->settings, RLIMIT_CORE, 0);
}

StrList stand_in_take_wrappers(Shell *shell, Plan *plan, StrList args)
{
    while (args.len > 1 && stands_in(shell, args.items[0], "not")) {
        size_t length = prefix_read(NULL, STR("not"), args, NULL);
        if (args.len == length)
            break;
        add_wrapper(shell->arena, plan, length == 2);
        args = strlist_skip(args, length);
    }
    return args;
}

BuiltinFunction *stand_in_choose(const Shell *shell, Str name)
{
    /* Only a process can have a umask or limits. */
    bool is_confined = shell->settings.has_umask || shell->settings.limited;
    if (stands_in(shell, name, "FileCheck"))
        return filecheck_run;
    if (stands_in(shell, name, "count"))
        return count_run;
    return stands_in(shell, name, "split-file") && !is_confined ? split_run : NULL;
}
