#include "harness/shell/actions.h"

#include "base/path.h"
#include "harness/builtins/builtins.h"
#include "harness/script/prefix.h"

#include <errno.h>

enum { KIBIBYTE = 1024, PERMISSION_BITS = 0777 };

static bool has_one_argument(Shell *shell, const Call *call)
{
    return call->args.len == 2 ||
           shell_fail(shell, "'%.*s' supports only one argument", STR_ARG(call->args.items[0]));
}

static int do_nothing(Shell *shell, Call *call)
{
    (void)shell, (void)call;
    return 0;
}

/* As in lit, the folder need not exist until a program starts in it. */
static int change_folder(Shell *shell, Call *call)
{
    if (has_one_argument(shell, call)) {
        Str folder = call->args.items[1];
        shell->fs.cwd = path_is_absolute(folder) ? str_copy(shell->arena, folder)
                                                 : fs_real(&shell->fs, shell->arena, folder);
    }
    return 0;
}

static int push_folder(Shell *shell, Call *call)
{
    vec_push(shell->arena, &shell->folder_stack, shell->fs.cwd);
    return change_folder(shell, call);
}

static int pop_folder(Shell *shell, Call *call)
{
    if (call->args.len != 1)
        shell_fail(shell, "'popd' does not support arguments");
    else if (shell->folder_stack.len == 0)
        shell_fail(shell, "popd: directory stack empty");
    else
        shell->fs.cwd = shell->folder_stack.items[--shell->folder_stack.len];
    return 0;
}

static int export_variable(Shell *shell, Call *call)
{
    if (has_one_argument(shell, call)) {
        shell->env = env_copy(shell->arena, &shell->env);
        prefix_read(shell->arena, STR("env"), call->args, &shell->env);
    }
    return 0;
}

static int set_umask(Shell *shell, Call *call)
{
    uint64_t mask;
    if (!has_one_argument(shell, call))
        return 0;
    Str digits = call->args.items[1];
    str_consume(&digits, STR("0o"));
    if (!str_to_u64_radix(digits, 8, &mask))
        return shell_fail(shell, "Error: 'umask': '%.*s' is not an octal number", STR_ARG(digits));
    shell->settings.has_umask = true;
    shell->settings.umask = (mode_t)(mask & PERMISSION_BITS);
    return 0;
}

static int set_limit(Shell *shell, Call *call)
{
    static const struct {
        const char *flag;
        unsigned resource;
        uint64_t unit;
    } limits[] = {{"-v", RLIMIT_AS, KIBIBYTE},
                  {"-s", RLIMIT_STACK, KIBIBYTE},
                  {"-n", RLIMIT_NOFILE, 1},
                  {"-f", RLIMIT_FSIZE, 1}};
    if (call->args.len != 3)
        return shell_fail(shell, "'ulimit' requires two arguments");
    Str flag = call->args.items[1], amount = call->args.items[2];
    for (size_t i = 0; i < COUNT_OF(limits); i++) {
        uint64_t limit = RLIM_INFINITY;
        if (!str_is(flag, limits[i].flag))
            continue;
        if (!str_is(amount, "unlimited") &&
            (!str_to_u64(amount, &limit) || __builtin_mul_overflow(limit, limits[i].unit, &limit)))
            return shell_fail(shell, "Error: 'ulimit': '%.*s' is not a limit", STR_ARG(amount));
        process_set_limit(&shell->settings, limits[i].resource, limit);
        return 0;
    }
    return shell_fail(shell, "'ulimit' does not support option: %.*s", STR_ARG(flag));
}

static bool read_operands(Shell *shell, Call *call, const Option *options, void *flags,
                          StrList *operands)
{
    Str problem;
    if (!builtin_parse_flags(call, options, flags, operands, &problem))
        return shell_fail(shell, "%s", problem.ptr);
    return operands->len > 0 ||
           shell_fail(shell, "Error: '%.*s' is missing an operand", STR_ARG(call->args.items[0]));
}

static int report_failure(Call *call, Str path, int error)
{
    stream_printf(call->err, "Error: '%.*s' command failed, [Errno %d] %s: '%.*s'\n",
                  STR_ARG(call->args.items[0]), error, file_error(error), STR_ARG(path));
    return 1;
}

/* `..` must lead out of a working folder that has been removed. A link in the last place is left
 * as it is, so that removing it spares its target. */
static Str locate_operand(const Call *call, Str path)
{
    if (path.len == 0)
        return path;
    while (path.len > 1 && str_consume_suffix(&path, STR("/")))
        continue;
    Str name = path_name(path);
    if (str_is(name, ".") || str_is(name, ".."))
        return fs_real(call->fs, call->arena, path);
    if (path_is_absolute(path))
        return path;
    return path_join(call->arena, fs_real(call->fs, call->arena, path_folder(path)), name);
}

static int make_folders(Shell *shell, Call *call)
{
    static const Option options[] = {{"p", OPTION_SWITCH}, {0}};
    bool with_parents = false;
    StrList operands;
    int status = 0;
    if (!read_operands(shell, call, options, &with_parents, &operands))
        return 0;
    vec_each (operand, &operands) {
        Str path = locate_operand(call, *operand);
        int error = with_parents ? fs_make_folders(call->fs, path) : fs_make_folder(call->fs, path);
        if (error && with_parents)
            return shell_give_up(shell, "cannot make the folder '%.*s': %s", STR_ARG(path),
                                 file_error(error));
        if (error && !fs_is_folder(call->fs, path))
            status = report_failure(call, path, error);
    }
    return status;
}

typedef struct {
    bool force, recursive;
} RemoveFlags;

static int remove_one(Call *call, Str path, RemoveFlags flags)
{
    struct stat info;
    int error = flags.recursive ? 0 : fs_stat_link(call->fs, path, &info);
    if (!flags.recursive && !error && S_ISDIR(info.st_mode)) {
        stream_printf(call->err, "Error: %.*s is a directory\n", STR_ARG(path));
        return 1;
    }
    if (str_is(path, "/"))
        return report_failure(call, path, EPERM);
    if (!error)
        error = fs_remove(call->fs, path);
    if (!error || (flags.force && (error == ENOENT || error == ENOTDIR)))
        return 0;
    return report_failure(call, path, error);
}

static int remove_files(Shell *shell, Call *call)
{
    static const Option options[] = {{"f", OPTION_SWITCH, offsetof(RemoveFlags, force)},
                                     {"r R", OPTION_SWITCH, offsetof(RemoveFlags, recursive)},
                                     {0}};
    RemoveFlags flags = {0};
    StrList operands;
    int status = 0;
    if (!read_operands(shell, call, options, &flags, &operands))
        return 0;
    vec_each (operand, &operands)
        status |= remove_one(call, locate_operand(call, *operand), flags);
    return status;
}

ShellAction *action_find(Str name)
{
    static const struct {
        const char *name;
        ShellAction *action;
    } actions[] = {{":", do_nothing},       {"cd", change_folder}, {"export", export_variable},
                   {"mkdir", make_folders}, {"popd", pop_folder},  {"pushd", push_folder},
                   {"rm", remove_files},    {"ulimit", set_limit}, {"umask", set_umask}};
    for (size_t i = 0; i < COUNT_OF(actions); i++)
        if (str_is(name, actions[i].name))
            return actions[i].action;
    return NULL;
}
