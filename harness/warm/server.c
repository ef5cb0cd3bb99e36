#include "harness/warm/server.h"

#include "base/buf.h"
#include "base/embed.h"
#include "harness/os/process_group_state.h"
#include "harness/warm/protocol.h"
#include "harness/warm/startup.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

EMBED_FILE(preload_library, BUILD_FOLDER "/lib/warm.so")

/* Leaves room for the folder. */
enum { MAX_STRING_BYTES = WARM_MAX_REQUEST_BYTES - PATH_MAX };

int server_open_library(void)
{
    int fd = memfd_create("relit-warm", MFD_CLOEXEC);
    if (fd >= 0 && file_write_all(fd, preload_library()) != 0) {
        close(fd);
        return -1;
    }
    return fd;
}

static bool receive_number(int socket, const Cancel *cancel, int32_t *number)
{
    return cancel_wait(cancel, socket, -1) &&
           recv(socket, number, sizeof *number, 0) == sizeof *number;
}

static int spawn_traced(WarmServer *server, ProcessGroup *worker, Str library, SpawnRequest request)
{
    Arena *arena = &server->arena;
    Env env = env_copy(arena, request.env);
    env_set(arena, &env, STR("LD_PRELOAD"), library);
    if (env_get(&env, STR(WARM_TEST_VARIABLE)).ptr)
        env_set(arena, &env, STR(WARM_TEST_VARIABLE), STR(""));
    Str args[] = {request.args.items[0], STR("")};
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return errno;
    request.args = (StrList){args, COUNT_OF(args)};
    request.env = &env;
    request.settings = &(ProcessSettings){0};
    request.server_socket = ends[1];
    if (worker->observer)
        server->traced = worker->observer->expect_server(worker->observer->context);
    int error = process_execute(worker, arena, &request, &server->process);
    close(ends[1]);
    if (error)
        close(ends[0]);
    else
        server->socket = ends[0];
    return error;
}

static const char *await_greeting(const WarmServer *server, const Cancel *cancel)
{
    int32_t greeting;
    if (!receive_number(server->socket, cancel, &greeting))
        return "it ended while it was being prepared";
    if (greeting == GREETING_KEEPS_ARGUMENTS)
        return "it takes its arguments before main";
    return greeting == GREETING_READY ? NULL : "the kernel lacks checkpoint support";
}

static const char *bring_up(WarmServer *server, ProcessGroup *worker, int library,
                            const SpawnRequest *request)
{
    Arena *arena = &server->arena;
    Str library_path = str_format(arena, "/proc/%d/fd/%d", gettid(), library);
    server->cwd = str_copy(arena, request->cwd);
    const char *obstacle = startup_check_program(arena, request->program, &server->footprint);
    if (obstacle)
        return obstacle;
    if (library < 0 || spawn_traced(server, worker, library_path, *request) != 0)
        return "it could not be started under ptrace";
    StartupChecker checker = {arena, server->process.pid, server->cwd, library_path,
                              &server->footprint};
    obstacle = startup_watch(&checker, request->cancel, &server->start_seconds);
    return obstacle ? obstacle : await_greeting(server, request->cancel);
}

const char *server_start(WarmServer *server, ProcessGroup *worker, int library,
                         const SpawnRequest *request)
{
    *server = (WarmServer){.socket = -1};
    const char *obstacle = bring_up(server, worker, library, request);
    if (obstacle)
        server_stop(server);
    return obstacle;
}

void server_stop(WarmServer *server)
{
    if (server->socket >= 0) {
        process_abort(server->process);
        close(server->socket);
    }
    arena_free(&server->arena);
    *server = (WarmServer){.socket = -1};
}

static size_t string_bytes(StrList strings)
{
    size_t bytes = 0;
    vec_each (text, &strings)
        bytes += text->len + 1;
    return bytes;
}

bool server_can_carry(const SpawnRequest *request)
{
    /* The other limits also bear on how a program is loaded. */
    return (request->settings->limited & ~(1u << RLIMIT_CORE)) == 0 &&
           !env_get(request->env, STR("LD_PRELOAD")).ptr &&
           string_bytes(request->args) + string_bytes(request->env->entries) <= MAX_STRING_BYTES;
}

static void add_strings(Buf *message, StrList strings)
{
    vec_each (text, &strings) {
        buf_add(message, *text);
        buf_add_byte(message, '\0');
    }
}

static Str encode(Arena *arena, const ProcessGroup *worker, const SpawnRequest *request)
{
    const ProcessSettings *settings = request->settings;
    WarmRequest header = {
        .group = worker->group,
        .umask = settings->has_umask ? (int32_t)settings->umask : -1,
        .forbids_core = settings->limited != 0,
        .argument_count = (uint32_t)request->args.len,
        .variable_count = (uint32_t)request->env->entries.len,
    };
    Buf message = buf_new(arena);
    buf_add(&message, (Str){(const char *)&header, sizeof header});
    buf_add(&message, request->cwd);
    buf_add_byte(&message, '\0');
    add_strings(&message, request->args);
    add_strings(&message, request->env->entries);
    return buf_str(&message);
}

int server_fork(WarmServer *server, ProcessGroup *worker, Arena *arena, const SpawnRequest *request,
                Child *child)
{
    Str message = encode(arena, worker, request);
    int32_t pid = 0;
    if (worker->observer)
        worker->observer->use_server(worker->observer->context, server->traced);
    pthread_mutex_lock(&worker->lock);
    bool is_sent = process_send_descriptors(server->socket, message, request->fds, WARM_STREAMS);
    bool is_answered = is_sent && receive_number(server->socket, request->cancel, &pid);
    pthread_mutex_unlock(&worker->lock);
    if (!is_sent || pid < 0)
        return SERVER_DID_NOTHING;
    return is_answered ? process_adopt(pid, child) : ECHILD;
}
