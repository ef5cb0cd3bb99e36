#include "harness/suite/lit_bridge.h"

#include "base/embed.h"
#include "base/file.h"
#include "base/path.h"
#include "base/text.h"

#include <fcntl.h>
#include <unistd.h>

EMBED_FILE(bridge_source, "harness/suite/lit_bridge.py")
EMBED_FILE(find_lit_source, "harness/suite/find_lit.py")
EMBED_FILE(config_error_source, "harness/suite/config_error.py")

/* What the two sides say on the socket. */
enum { REQUEST_IS_READY = '?', REPLY_HAS_GROWN = '.', ACTION_SUCCEEDED = '0' };

int bridge_open(LitBridge *bridge, const DiscoverOptions *options, Str temporary)
{
    *bridge = (LitBridge){options, temporary, .lock = PTHREAD_MUTEX_INITIALIZER};
    return service_prepare(&bridge->python);
}

void bridge_close(LitBridge *bridge)
{
    if (bridge->options)
        service_stop(&bridge->python, bridge->is_busy);
}

void bridge_ask(Buf *request, const char *name, Str value)
{
    buf_add_c(request, name);
    buf_add_byte(request, '\0');
    buf_add(request, value);
    buf_add_byte(request, '\0');
}

void bridge_ask_test(Buf *request, const Test *test)
{
    bridge_ask(request, "test",
               str_format(request->arena, "%.*s\n%.*s", STR_ARG(test->config->suite->lit_exec_root),
                          STR_ARG(test->name)));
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
    ask_each(request, "pass-env", options->passed_variables);
    bridge_ask(request, "prefix", options->config_prefix);
    bridge_ask(request, "lit", options->lit);
    bridge_ask(request, "level", str_from(levels[options->diagnostics]));
    if (options->retries > 0)
        bridge_ask(request, "retries", str_format(request->arena, "%u", options->retries));
    if (options->debug)
        bridge_ask(request, "debug", STR("1"));
    if (options->updates_tests)
        bridge_ask(request, "update", STR("1"));
}

static Str exchange_file(const BridgeCall *call, const char *name)
{
    return path_join(call->arena, call->bridge->temporary, str_from(name));
}

static bool put_file(const BridgeCall *call, const char *name, Str text)
{
    Str path = exchange_file(call, name);
    int error = file_replace(path, text);
    return !error ||
           diag_fail(call->diag, "cannot write '%.*s': %s", STR_ARG(path), file_error(error));
}

static bool start_python(const BridgeCall *call)
{
    if (!put_file(call, "relit_bridge.py", bridge_source()) ||
        !put_file(call, "find_lit.py", find_lit_source()) ||
        !put_file(call, "config_error.py", config_error_source()))
        return false;
    Env env = env_of_process(call->arena);
    if (call->bridge->options->state_folder.len > 0)
        env_set(call->arena, &env, STR("PYTHONDONTWRITEBYTECODE"), STR("1"));
    Str python = env_get(&env, STR("RELIT_PYTHON"));
    Str words[] = {python.len ? python : STR("python3"), exchange_file(call, "relit_bridge.py")};
    return service_start(&call->bridge->python, call->arena, (StrList){words, COUNT_OF(words)},
                         &env, exchange_file(call, "log")) == 0 ||
           diag_fail(call->diag,
                     "a lit configuration needs Python 3, and '%.*s' did not start; install it, or "
                     "name another in RELIT_PYTHON",
                     STR_ARG(words[0]));
}

/* Hands `read` what the file holds after `*done` bytes. */
static bool read_on(const BridgeCall *call, Str path, size_t *done, ReplyReader *read,
                    void *context)
{
    Arena scratch = {0};
    Str text = {0};
    int fd = open(path.ptr, O_RDONLY | O_CLOEXEC);
    int error =
        fd < 0 || lseek(fd, (off_t)*done, SEEK_SET) < 0 ? errno : file_read_fd(&scratch, fd, &text);
    if (fd >= 0)
        close(fd);
    if (!error)
        *done += read(context, text);
    arena_free(&scratch);
    return !error || diag_fail(call->diag, "cannot read lit's reply: %s", file_error(error));
}

static size_t show_output(void *diag, Str text)
{
    text_add_visible(&((Diag *)diag)->text, text);
    return text.len;
}

/* Returns Python's last word, or NUL if it ended or the wait was given up. */
static char follow_action(const BridgeCall *call, bool runs_in_fork, ReplyReader *read,
                          void *context)
{
    const Service *python = &call->bridge->python;
    const Cancel *cancel = &call->worker->cancel;
    const ProcessGroup *processes = call->worker->processes;
    Str reply = exchange_file(call, "reply");
    size_t done = 0;
    char word = service_send(python, REQUEST_IS_READY) ? REPLY_HAS_GROWN : '\0';
    while (word == REPLY_HAS_GROWN) {
        if (!service_receive(python, cancel, &word)) {
            if (!runs_in_fork || !cancel_is_raised(cancel))
                return '\0';
            cancel = NULL;
        }
        /* Python speaks once the fork has joined the group, and again once it has ended. */
        if (!cancel)
            process_group_kill(processes);
        if (!read_on(call, reply, &done, read, context))
            return '\0';
    }
    return word;
}

static bool call_while_locked(const BridgeCall *call, bool runs_in_fork, Buf *request,
                              ReplyReader *read, void *context)
{
    LitBridge *bridge = call->bridge;
    if (bridge->is_busy)
        return diag_fail(call->diag,
                         "the Python process that holds the lit configuration has ended");
    if (!put_file(call, "request", buf_str(request)) || !put_file(call, "reply", STR("")) ||
        (!bridge->python.pid && !start_python(call)))
        return false;
    char word = follow_action(call, runs_in_fork, read, context);
    bridge->is_busy = !word;
    if (runs_in_fork)
        process_group_kill(call->worker->processes);
    if (cancel_is_raised(&call->worker->cancel))
        return false;
    read_on(call, exchange_file(call, "log"), &bridge->log_shown, show_output, call->diag);
    if (!word)
        return diag_fail(call->diag, "a lit configuration ended Python before the tests were %s",
                         runs_in_fork ? "run" : "listed");
    return word == ACTION_SUCCEEDED ||
           diag_fail(call->diag, "the lit configuration could not be used");
}

bool bridge_call(const BridgeCall *call, const char *action, Buf *request, ReplyReader *read,
                 void *context)
{
    bool runs_in_fork = strcmp(action, "discover") != 0;
    bridge_ask(request, "action", str_from(action));
    ask_options(request, call->bridge->options);
    if (runs_in_fork)
        bridge_ask(request, "group",
                   str_format(call->arena, "%d", process_group_id(call->worker->processes)));
    pthread_mutex_lock(&call->bridge->lock);
    bool ok = call_while_locked(call, runs_in_fork, request, read, context);
    pthread_mutex_unlock(&call->bridge->lock);
    return ok;
}
