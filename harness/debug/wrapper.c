#include "harness/debug/wrapper.h"

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "harness/builtins/fs.h"

/* What a debugger or a shell needs of the user's environment, if the test has none of its own. */
static const char users_variables[] = "HOME USER TERM COLORTERM SHELL LANG DISPLAY WAYLAND_DISPLAY "
                                      "XAUTHORITY XDG_CONFIG_HOME XDG_RUNTIME_DIR DEBUGINFOD_URLS";

bool wrapper_find(Arena *arena, Str command, Wrapper *wrapper, Diag *diag)
{
    Str shell = str_from(getenv("SHELL"));
    wrapper->words = text_split_words(arena, command);
    if (!command.ptr)
        vec_push(arena, &wrapper->words, shell.len ? shell : STR("/bin/sh"));
    if (wrapper->words.len == 0)
        return diag_fail(diag, "--under takes a command, such as 'gdb --args'");
    Str name = wrapper->words.items[0];
    Fs own = {path_current(arena)};
    wrapper->program = str_contains(name, STR("/"))
                           ? path_resolve(arena, own.cwd, name)
                           : fs_find_program(&own, arena, name, str_from(getenv("PATH")));
    return (wrapper->program.len > 0 && file_exists(wrapper->program)) ||
           diag_fail(diag, "'%.*s': command not found", STR_ARG(name));
}

/* Returns the names that it added. */
static StrList add_users_variables(Arena *arena, Env *env)
{
    StrList added = {0};
    for (Str names = str_from(users_variables); names.len > 0;) {
        Str name = str_copy(arena, str_take_until(&names, ' '));
        const char *value = getenv(name.ptr);
        if (value && !env_get(env, name).ptr) {
            env_set(arena, env, name, str_from(value));
            vec_push(arena, &added, name);
        }
    }
    return added;
}

/* "gdb", "rust-gdb", "gdb-multiarch" and "lldb-22". */
static bool is_debugger(const Wrapper *wrapper, const char *family)
{
    for (Str parts = path_name(wrapper->words.items[0]); parts.len > 0;)
        if (str_is(str_take_until(&parts, '-'), family))
            return !str_is(parts, "server");
    return false;
}

/* gdb starts its program through a shell, with this setting in front. Unlike a redirect among the
 * arguments, it outlasts `run` with other arguments. */
static Str gdb_setting(Arena *arena, const InterceptedCall *call, StrList added)
{
    Buf setting = buf_new(arena);
    buf_add(&setting, STR("set exec-wrapper /usr/bin/env -u LINES -u COLUMNS"));
    vec_each (name, &added)
        buf_printf(&setting, " -u %s", name->ptr);
    buf_add(&setting, STR(" <"));
    text_add_shell_word(&setting, call->input);
    return buf_str(&setting);
}

static Str lldb_setting(Arena *arena, const InterceptedCall *call)
{
    return str_format(arena, "settings set target.input-path \"%.*s\"", STR_ARG(call->input));
}

ForegroundJob wrapper_job(Arena *arena, const Wrapper *wrapper, const InterceptedCall *call)
{
    Env *env = NEW(arena, Env);
    *env = env_copy(arena, &call->env);
    StrList added = add_users_variables(arena, env), own = strlist_skip(wrapper->words, 1);
    ForegroundJob job = {wrapper->program, .env = env, .cwd = call->cwd, .umask = call->umask};
    bool is_gdb = is_debugger(wrapper, "gdb"), is_lldb = is_debugger(wrapper, "lldb");
    vec_push(arena, &job.args, wrapper->program);
    if (is_gdb || is_lldb) {
        vec_push(arena, &job.args, is_gdb ? STR("-ex") : STR("-O"));
        vec_push(arena, &job.args,
                 is_gdb ? gdb_setting(arena, call, added) : lldb_setting(arena, call));
    } else if (call->args.len > 0) {
        job.input = call->input;
    }
    strlist_append(arena, &job.args, own);
    if (is_gdb && !strlist_contains(own, STR("--args")) && !strlist_contains(own, STR("-args")))
        vec_push(arena, &job.args, STR("--args"));
    if (is_lldb && !strlist_contains(own, STR("--")))
        vec_push(arena, &job.args, STR("--"));
    strlist_append(arena, &job.args, call->args);
    return job;
}
