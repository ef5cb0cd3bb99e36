#include "harness/suite/lit_bridge.h"

#include "base/embed.h"
#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "harness/shell/shell.h"

EMBED_FILE(bridge_source, "harness/suite/lit_bridge.py")
EMBED_FILE(find_lit_source, "harness/suite/find_lit.py")

void bridge_ask(Buf *request, const char *name, Str value)
{
    buf_add_c(request, name);
    buf_add_byte(request, '\0');
    buf_add(request, value);
    buf_add_byte(request, '\0');
}

static void ask_each(Buf *request, const char *name, StrList values)
{
    vec_each (value, &values)
        bridge_ask(request, name, *value);
}

static void ask_options(Buf *request, const DiscoverOptions *options)
{
    static const char *const levels[] = {"error", "warning", "note"};
    ask_each(request, "path", options->tool_folders);
    ask_each(request, "param", options->params);
    bridge_ask(request, "prefix", options->config_prefix);
    bridge_ask(request, "lit", options->lit);
    bridge_ask(request, "level", str_from(levels[options->diagnostics]));
    if (options->retries > 0)
        bridge_ask(request, "retries", str_format(request->arena, "%u", options->retries));
    if (options->debug)
        bridge_ask(request, "debug", STR("1"));
}

static Str exchange_file(const Bridge *bridge, const char *name)
{
    return path_join(bridge->arena, bridge->temporary, str_from(name));
}

static bool put_file(const Bridge *bridge, const char *name, Str text)
{
    Str path = exchange_file(bridge, name);
    int error = file_replace(path, text);
    return !error ||
           diag_fail(bridge->diag, "cannot write '%.*s': %s", STR_ARG(path), file_error(error));
}

static bool report_outcome(const Bridge *bridge, const ShellResult *result, Str python)
{
    const CommandRecord *record = result->commands.len ? result->commands.items : NULL;
    if (result->outcome == SHELL_CANCELLED)
        return false;
    if (!record || record->not_found)
        return diag_fail(bridge->diag,
                         "a lit configuration needs Python 3, and '%.*s' did not start; install "
                         "it, or name another in RELIT_PYTHON",
                         STR_ARG(python));
    text_add_visible(&bridge->diag->text, record->out);
    text_add_visible(&bridge->diag->text, record->err);
    return result->outcome == SHELL_PASSED ||
           diag_fail(bridge->diag, "the lit configuration could not be used");
}

bool bridge_call(const Bridge *bridge, const char *action, StrList inputs, Buf *request, Str *reply)
{
    Arena *arena = bridge->arena;
    *reply = (Str){0};
    ask_each(request, "input", inputs);
    ask_options(request, bridge->options);
    if (!put_file(bridge, "relit_bridge.py", bridge_source()) ||
        !put_file(bridge, "find_lit.py", find_lit_source()) ||
        !put_file(bridge, "request", buf_str(request)) || !put_file(bridge, "reply", STR("")))
        return false;
    Env env = env_of_process(arena);
    Str python = env_get(&env, STR("RELIT_PYTHON"));
    Str words[] = {python.len ? python : STR("python3"), exchange_file(bridge, "relit_bridge.py"),
                   str_from(action), exchange_file(bridge, "request"),
                   exchange_file(bridge, "reply")};
    ShellResult result;
    shell_run_program(arena, bridge->worker, (ProgramJob){{words, COUNT_OF(words)}, &env}, &result);
    bool ok = report_outcome(bridge, &result, words[0]);
    int error = file_read(arena, exchange_file(bridge, "reply"), reply);
    return ok &&
           (!error || diag_fail(bridge->diag, "cannot read lit's reply: %s", file_error(error)));
}
