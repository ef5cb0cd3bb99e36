#include "harness/shell/redirect.h"

#include "harness/os/machine_fault.h"
#include "harness/script/bash_subset.h"
#include "harness/shell/words.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

Routes redirect_none(void)
{
    return (Routes){{{ROUTE_PIPE, NULL, -1}, {ROUTE_PIPE, NULL, -1}, {ROUTE_LOG, NULL, -1}}};
}

/* Opening one of these would give a test the streams of relit itself. */
static bool names_own_stream(Str path)
{
    if (call_names_input(path) || str_is(path, "/dev/stdout") || str_is(path, "/dev/stderr"))
        return true;
    return (str_consume(&path, STR("/dev/fd/")) || str_consume(&path, STR("/proc/self/fd/"))) &&
           (str_is(path, "1") || str_is(path, "2"));
}

/* Returns whether lit has this redirect. */
static bool apply(const ShellRedirect *redirect, Routes *routes)
{
    Str target = redirect->target.text;
    Route file = {names_own_stream(target) ? ROUTE_LOG : ROUTE_FILE, redirect, -1};
    bool writes = redirect->kind == REDIRECT_OUTPUT || redirect->kind == REDIRECT_APPEND;
    if (redirect->number == STDERR_FILENO) {
        bool joins = redirect->kind == REDIRECT_JOIN;
        if (writes)
            routes->of[STDERR_FILENO] = file;
        else if (joins && str_is(target, "1"))
            routes->of[STDERR_FILENO] = routes->of[STDOUT_FILENO];
        else
            return joins && str_is(target, "2");
        return true;
    }
    if (redirect->number != REDIRECT_NO_NUMBER || redirect->kind == REDIRECT_OTHER)
        return false;
    routes->of[redirect->kind == REDIRECT_INPUT ? STDIN_FILENO : STDOUT_FILENO] = file;
    if (redirect->kind == REDIRECT_JOIN || redirect->kind == REDIRECT_BOTH)
        routes->of[STDERR_FILENO] = file;
    return true;
}

static bool refuse(Shell *shell, const ShellRedirect *redirect)
{
    if (str_is(redirect->written, "<<"))
        return shell_give_up(shell, "the internal shell has no here-documents ('<<')");
    return shell_fail(shell,
                      "Unsupported redirect: '%.*s%.*s'; the internal shell has only <, >, >>, 2>, "
                      "2>>, 2>&1, &> and >&",
                      STR_ARG(redirect->written), STR_ARG(redirect->target.text));
}

static int open_path(Shell *shell, Str path, Route *route, RedirectRecord *record)
{
    RedirectKind kind = route->redirect->kind;
    *record =
        (RedirectRecord){fs_absolute(&shell->fs, shell->arena, path), kind == REDIRECT_APPEND};
    FsAccess access = kind == REDIRECT_INPUT ? FS_READ : record->append ? FS_APPEND : FS_WRITE;
    return fs_open(&shell->fs, record->path, access, &route->fd);
}

static bool open_file(Shell *shell, Route *route, RedirectRecord *record, int *error)
{
    const ShellRedirect *redirect = route->redirect;
    StrList paths = {0};
    words_add_matches(shell, &redirect->target, &paths);
    if (paths.len != 1)
        return shell_fail(shell, "Unsupported: the glob '%.*s' in a redirect matches %zu files",
                          STR_ARG(redirect->target.text), paths.len);
    *error = open_path(shell, paths.items[0], route, record);
    return !*error || shell_give_up(shell, "cannot open '%s' for %s: %s", record->path.ptr,
                                    redirect->kind == REDIRECT_INPUT ? "reading" : "writing",
                                    file_error(*error));
}

bool redirect_open(Shell *shell, CommandRecord *record, Routes *routes)
{
    vec_each (redirect, &record->command->redirects)
        if (!apply(redirect, routes))
            return refuse(shell, redirect);
    Route *out = &routes->of[STDOUT_FILENO], *err = &routes->of[STDERR_FILENO];
    record->err_joins_out = out->kind == err->kind && out->redirect == err->redirect;
    for (int fd = 0; fd < 3; fd++) {
        if (fd == STDERR_FILENO && record->err_joins_out)
            err->fd = out->fd;
        else if (routes->of[fd].kind == ROUTE_FILE &&
                 !open_file(shell, &routes->of[fd], &record->files[fd], &record->error))
            return false;
    }
    return true;
}

/* Closes the file that `fd` led to, unless the other output leads there too. */
static void reroute(CommandRecord *record, Routes *routes, int fd, Route route, RedirectRecord file)
{
    int old = routes->of[fd].fd;
    routes->of[fd] = route;
    record->files[fd] = file;
    if (old >= 0 && old != routes->of[STDOUT_FILENO].fd && old != routes->of[STDERR_FILENO].fd)
        close(old);
}

static bool apply_as_bash(Shell *shell, const ShellRedirect *redirect, CommandRecord *record,
                          Routes *routes)
{
    int fd = redirect->kind == REDIRECT_INPUT    ? STDIN_FILENO
             : redirect->number == STDERR_FILENO ? STDERR_FILENO
                                                 : STDOUT_FILENO;
    if (bash_subset_copies_stream(redirect)) {
        int source = str_is(redirect->target.text, "1") ? STDOUT_FILENO : STDERR_FILENO;
        reroute(record, routes, fd, routes->of[source], record->files[source]);
        return true;
    }
    Route route = {ROUTE_FILE, redirect, -1};
    RedirectRecord file;
    struct stat info;
    Str path = fs_absolute(&shell->fs, shell->arena, redirect->target.text);
    if (file_stat(path, &info) == 0 && S_ISFIFO(info.st_mode))
        return false;
    int error = open_path(shell, path, &route, &file);
    if (error)
        return machine_fault_is(error) &&
               shell_give_up(shell, "cannot open '%s': %s", path.ptr, file_error(error));
    reroute(record, routes, fd, route, file);
    if (redirect->kind == REDIRECT_JOIN || redirect->kind == REDIRECT_BOTH)
        reroute(record, routes, STDERR_FILENO, route, file);
    return true;
}

bool redirect_open_as_bash(Shell *shell, CommandRecord *record, Routes *routes)
{
    vec_each (redirect, &record->command->redirects)
        if (!apply_as_bash(shell, redirect, record, routes))
            return false;
    const Route *out = &routes->of[STDOUT_FILENO], *err = &routes->of[STDERR_FILENO];
    record->err_joins_out = out->kind != ROUTE_LOG && out->kind == err->kind && out->fd == err->fd;
    if (record->err_joins_out)
        record->files[STDERR_FILENO] = (RedirectRecord){0};
    return true;
}

void redirect_make_blocking(const Routes *routes)
{
    for (const Route *route = routes->of; route != routes->of + 3; route++)
        if (route->fd >= 0)
            fcntl(route->fd, F_SETFL, route->redirect->kind == REDIRECT_APPEND ? O_APPEND : 0);
}

void redirect_close(Routes *routes)
{
    if (routes->of[STDERR_FILENO].fd == routes->of[STDOUT_FILENO].fd)
        routes->of[STDERR_FILENO].fd = -1;
    for (Route *route = routes->of; route != routes->of + 3; route++) {
        if (route->fd >= 0)
            close(route->fd);
        route->fd = -1;
    }
}
