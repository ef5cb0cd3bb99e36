#include "harness/shell/bash_state.h"

#include "base/map.h"
#include "base/path.h"
#include "harness/os/machine_fault.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum { HIGHEST_SHELL_LEVEL = 999 };

struct BashState {
    Str folder, previous_folder; /* PWD and OLDPWD */
    Str level;                   /* SHLVL */
    int folder_fd;
    struct stat folder_info;
    StrMap programs; /* Each value is a Str. */
};

static bool is_working_folder(const BashState *bash, Str path)
{
    struct stat info;
    return file_stat(path, &info) == 0 && info.st_dev == bash->folder_info.st_dev &&
           info.st_ino == bash->folder_info.st_ino;
}

/* The dot asks for the right to enter the folder. Returns 0 or an errno value. */
static int enter(Shell *shell, Str folder)
{
    BashState *bash = shell->bash;
    Str inside = str_concat(shell->arena, folder, STR("/."));
    struct stat info;
    int error = fs_stat(&shell->fs, inside, &info);
    int fd = error ? -1 : open(inside.ptr, O_PATH | O_CLOEXEC);
    if (fd < 0)
        return error ? error : errno;
    if (bash->folder_fd >= 0)
        close(bash->folder_fd);
    bash->folder_fd = fd;
    bash->folder_info = info;
    shell->fs.cwd = folder;
    return 0;
}

static Str next_level(Arena *arena, Str inherited)
{
    uint32_t level;
    bool counts = str_to_u32(inherited, &level) && level < HIGHEST_SHELL_LEVEL;
    return str_format(arena, "%u", counts ? level + 1 : 1);
}

bool bash_state_open(Shell *shell)
{
    Arena *arena = shell->arena;
    BashState *bash = shell->bash = NEW(arena, BashState);
    bash->folder_fd = -1;
    int error = enter(shell, shell->fs.cwd);
    if (error)
        return shell_give_up(shell, "cannot enter '%.*s': %s", STR_ARG(shell->fs.cwd),
                             file_error(error));
    Str folder = env_get(&shell->env, STR("PWD")), previous = env_get(&shell->env, STR("OLDPWD"));
    bash->folder = path_is_absolute(folder) && is_working_folder(bash, folder)
                       ? folder
                       : fs_real(&shell->fs, arena, shell->fs.cwd);
    if (previous.len > 0 && fs_is_folder(&shell->fs, previous))
        bash->previous_folder = previous;
    bash->level = next_level(arena, env_get(&shell->env, STR("SHLVL")));
    return true;
}

void bash_state_close(Shell *shell)
{
    if (shell->bash->folder_fd >= 0)
        close(shell->bash->folder_fd);
}

void bash_state_follow_folder(Shell *shell)
{
    if (!is_working_folder(shell->bash, shell->fs.cwd))
        shell->fs.cwd =
            str_format(shell->arena, "/proc/%d/fd/%d", gettid(), shell->bash->folder_fd);
}

/* `..` takes off the name before it, link or not, if that is a folder. Empty if it is not. */
static Str fold_logically(Shell *shell, Str path)
{
    Str folded = path_is_absolute(path) ? STR("/") : shell->bash->folder;
    while (path.len > 0) {
        Str name = str_take_until(&path, '/');
        if (str_is(name, "..") && !fs_is_folder(&shell->fs, folded))
            return (Str){0};
        if (name.len > 0)
            folded = path_resolve(shell->arena, folded, name);
    }
    return folded;
}

int bash_state_cd(Shell *shell, Call *call)
{
    Str given = call->args.items[1], folder = fold_logically(shell, given);
    if (folder.len == 0 || enter(shell, folder) != 0) {
        Str path = fs_absolute(&shell->fs, shell->arena, given);
        int error = enter(shell, path);
        if (machine_fault_is(error))
            shell_give_up(shell, "cannot enter '%s': %s", path.ptr, file_error(error));
        if (error)
            return call_fail(call, 1, "%.*s: %s", STR_ARG(given), file_error(error));
        folder = shell->fs.cwd = fs_real(&shell->fs, shell->arena, path);
    }
    shell->bash->previous_folder = shell->bash->folder;
    shell->bash->folder = folder;
    return 0;
}

int bash_state_export(Shell *shell, Call *call)
{
    shell->env = env_copy(shell->arena, &shell->env);
    for (size_t i = 1; i < call->args.len; i++) {
        Str value = call->args.items[i], name = str_take_until(&value, '=');
        env_set(shell->arena, &shell->env, name, value);
        if (str_is(name, "PATH"))
            shell->bash->programs = (StrMap){0};
    }
    return 0;
}

Str bash_state_search_path(Shell *shell, const Env *env, Str name)
{
    if (str_contains(name, STR("/")))
        return name;
    Str found = {0};
    for (Str folders = env_get(env, STR("PATH")); found.len == 0 && path_is_absolute(folders);)
        found = fs_find_program(&shell->fs, shell->arena, name, str_take_until(&folders, ':'));
    return found;
}

Str bash_state_find_program(Shell *shell, Str name, bool remembers)
{
    const Str *known = strmap_get(&shell->bash->programs, name);
    if (known)
        return *known;
    Str *found = NEW(shell->arena, Str);
    *found = bash_state_search_path(shell, &shell->env, name);
    if (remembers && found->len > 0)
        strmap_insert(shell->arena, &shell->bash->programs, name, NULL)->value = found;
    return *found;
}

Env bash_state_environment(const Shell *shell, const Env *env, Str program)
{
    const BashState *bash = shell->bash;
    Env whole = env_copy(shell->arena, env);
    env_set(shell->arena, &whole, STR("PWD"), bash->folder);
    env_set(shell->arena, &whole, STR("SHLVL"), bash->level);
    env_set(shell->arena, &whole, STR("_"), program);
    if (bash->previous_folder.len > 0)
        env_set(shell->arena, &whole, STR("OLDPWD"), bash->previous_folder);
    else
        env_unset(&whole, STR("OLDPWD"));
    return whole;
}
