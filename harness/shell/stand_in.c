#include "harness/shell/stand_in.h"

#include "base/file.h"
#include "base/path.h"
#include "harness/builtins/builtins.h"
#include "harness/builtins/not.h"
#include "harness/script/prefix.h"

#include <unistd.h>

/* A relative path, or one below the Output folder, is a program of the test's own making. One that
 * is missing from the test's folder should have been built there. */
static bool stands_in(const Shell *shell, const Env *env, Str command, const char *tool)
{
    const ShellJob *job = shell->job;
    if (!job->stand_ins || !str_is(path_name(command), tool))
        return false;
    const StandIn *row = stand_in_find(path_name(command));
    Str folders = env_get(env, STR("PATH")), rest;
    if (str_is(command, tool)) {
        if ((!folders.ptr && !shell->bash) || str_eq(folders, env_get(job->env, STR("PATH"))))
            return job->linked_tools & stand_in_bit(row);
        command = fs_find_program(&shell->fs, shell->arena, command, folders);
        /* bash would find no link on a PATH of the test's own. */
        if (shell->bash && command.len == 0)
            return false;
    } else if (!path_is_absolute(command) ||
               (path_is_within(command, job->cwd, &rest) &&
                (str_starts_with(rest, STR("Output/")) || !file_exists(command)))) {
        return false;
    }
    /* The verdict now rests on what that file holds. */
    int fd;
    if (shell->fs.observer && fs_open(&shell->fs, command, FS_READ, &fd) == 0)
        close(fd);
    return stand_in_may_replace(job->stand_ins, row, command, job->tools_under_test);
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
    while (args.len > 1 && stands_in(shell, &plan->record.env, args.items[0], "not")) {
        size_t length = prefix_read(NULL, STR("not"), args, NULL);
        if (args.len == length)
            break;
        add_wrapper(shell->arena, plan, length == 2);
        args = strlist_skip(args, length);
    }
    return args;
}

BuiltinFunction *stand_in_choose(const Shell *shell, const Env *env, Str name)
{
    /* Only a process can have a umask or limits. */
    bool is_confined = shell->settings.has_umask || shell->settings.limited;
    if (stands_in(shell, env, name, "FileCheck"))
        return filecheck_run;
    if (stands_in(shell, env, name, "count"))
        return count_run;
    return stands_in(shell, env, name, "split-file") && !is_confined ? split_run : NULL;
}
