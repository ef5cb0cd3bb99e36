#include "harness/warm/server.h"

#include "base/buf.h"
#include "base/embed.h"
#include "harness/binary/parameters.h"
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

const char server_needs_count[] = "it may count its arguments before main";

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

static Env environment_of_server(Arena *arena, ServerStart start, Str library, char mode)
{
    Env env = env_copy(arena, start.request->env);
    env_set(arena, &env, STR("LD_PRELOAD"), library);
    env_set(arena, &env, STR(WARM_MODE_VARIABLE), (Str){&mode, mode != '\0'});
    return env;
}

static Str library_path(Arena *arena, ServerStart start)
{
    return str_format(arena, "/proc/%d/fd/%d", gettid(), start.library);
}

static bool spawn(WarmServer *server, Arena *arena, ServerStart start, char mode, bool is_traced)
{
    SpawnRequest request = *start.request;
    Env env = environment_of_server(arena, start, library_path(arena, start), mode);
    size_t count = start.argument_count ? start.argument_count : WARM_ARGUMENT_SLOTS;
    request.args = (StrList){NEW_ARRAY(arena, Str, count), count};
    request.args.items[0] = start.request->args.items[0];
    int ends[2];
    if (start.library < 0 || socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return false;
    request.env = &env;
    request.settings = &(ProcessSettings){0};
    request.server_socket = ends[1];
    request.is_traced = is_traced;
    const SpawnObserver *observer = start.worker->observer;
    if (observer)
        server->traced = observer->expect_server(observer->context);
    Child child;
    int error = process_execute(start.worker, arena, &request, &child);
    close(ends[1]);
    /* One descriptor for each server is enough to keep. */
    close(error ? ends[0] : child.fd);
    server->socket = ends[0];
    server->pid = error ? 0 : child.pid;
    return !error;
}

static const char *await_greeting(const WarmServer *server, const Cancel *cancel)
{
    int32_t greeting;
    if (!receive_number(server->socket, cancel, &greeting))
        return "it ended while it was being prepared";
    if (greeting == GREETING_KEEPS_COUNT)
        return server_needs_count;
    if (greeting == GREETING_CAME_LATE)
        return "one of its libraries insists on starting first";
    return greeting == GREETING_NO_KERNEL_SUPPORT ? "the kernel lacks checkpoint support" : NULL;
}

/* A constructor is given argc and argv, and a comparison with either leaves no trace. */
static bool may_count_arguments(const WarmServer *server, const Cancel *cancel)
{
    Arena arena = {0};
    WarmConstructors *list = arena_alloc_raw(&arena, sizeof *list);
    bool may_count =
        !cancel_wait(cancel, server->socket, -1) ||
        recv(server->socket, list, sizeof *list, 0) <= 0 || list->count > WARM_MAX_CONSTRUCTORS ||
        parameters_may_be_read(server->pid, (FunctionAddresses){list->functions, list->count});
    arena_free(&arena);
    return may_count;
}

const char *server_start_watched(WarmServer *server, Arena *arena, ServerStart start,
                                 StartFindings *findings)
{
    const SpawnRequest *request = start.request;
    *server = (WarmServer){0};
    const char *obstacle = startup_check_program(arena, request->program, &findings->footprint);
    if (obstacle)
        return obstacle;
    Arena scratch = {0};
    bool has_started =
        spawn(server, &scratch, start, start.argument_count ? '\0' : MODE_SEEKS_COUNT, true);
    arena_free(&scratch);
    if (!has_started)
        return "it could not be started under ptrace";
    StartupChecker checker = {arena, server->pid, request->cwd, library_path(arena, start),
                              &findings->footprint};
    obstacle = startup_watch(&checker, request->cancel, &findings->seconds);
    if (obstacle || (obstacle = await_greeting(server, request->cancel)) || start.argument_count)
        return obstacle;
    return may_count_arguments(server, request->cancel) ? server_needs_count : NULL;
}

/* A server that cannot map them may have lost what they were to replace, so it exits. */
static bool send_regions(WarmServer *server, HugePages *pages, const WarmMapRequest *request,
                         const Cancel *cancel)
{
    int32_t answer;
    bool is_done =
        process_send_descriptors(server->socket, (Str){(const char *)request, sizeof *request},
                                 &pages->fd, 1) &&
        receive_number(server->socket, cancel, &answer);
    if (!is_done && !cancel_is_raised(cancel))
        pages->is_off = true;
    return is_done;
}

static WarmMapRequest match_huge_pages(WarmServer *server, HugePages *pages, bool adds)
{
    WarmMapRequest request;
    size_t count = pages->count;
    if (huge_pages_match(pages, server->pid, adds, &request)) {
        server->huge_count = count;
        server->has_added_pages |= adds;
    }
    return request;
}

bool server_use_huge_pages(WarmServer *server, HugePages *pages, bool adds, const Cancel *cancel)
{
    WarmMapRequest request = match_huge_pages(server, pages, adds);
    return request.count == 0 || send_regions(server, pages, &request, cancel);
}

/* Its constructors gain from the huge pages too. */
static const char *map_early(WarmServer *server, HugePages *pages, const Cancel *cancel)
{
    const char *obstacle = await_greeting(server, cancel);
    if (obstacle)
        return obstacle;
    WarmMapRequest request = match_huge_pages(server, pages, false);
    return send_regions(server, pages, &request, cancel) ? NULL : "it could not map huge pages";
}

const char *server_start_again(WarmServer *server, ServerStart start, HugePages *pages)
{
    const Cancel *cancel = start.request->cancel;
    bool maps_early = pages->count > 0 && !pages->is_off;
    Arena arena = {0};
    *server = (WarmServer){0};
    bool has_started = spawn(server, &arena, start, maps_early ? MODE_MAPS_EARLY : '\0', false);
    arena_free(&arena);
    const char *obstacle = !has_started ? "another copy of it could not be started"
                           : maps_early ? map_early(server, pages, cancel)
                                        : NULL;
    if (obstacle || (obstacle = await_greeting(server, cancel)))
        server_stop(server);
    return obstacle;
}

void server_stop(WarmServer *server)
{
    /* That closes the socket, too. */
    if (server->pid > 0)
        process_abort((Child){server->pid, server->socket});
    *server = (WarmServer){0};
}

Str server_view_of_variable(Str entry)
{
    static const char *const late[] = {WARM_LATE_VARIABLES};
    for (size_t i = 0; i < COUNT_OF(late); i++)
        if (str_starts_with(entry, str_from(late[i])))
            return str_from(late[i]);
    return entry;
}

static size_t string_bytes(StrList strings)
{
    size_t bytes = 0;
    vec_each (text, &strings)
        bytes += text->len + 1;
    return bytes;
}

const char *server_cannot_carry(const SpawnRequest *request)
{
    enum { LIST_ENDS = 4 };
    StrList variables = request->env->entries;
    if (request->starts_normally)
        return "it races with the end of the command that it writes to";
    /* The other limits also bear on how a program is loaded. */
    if (request->settings->limited & ~(1u << RLIMIT_CORE))
        return "it runs after ulimit";
    if (env_get(request->env, STR("LD_PRELOAD")).ptr)
        return "LD_PRELOAD is set";
    bool fits = string_bytes(request->args) + string_bytes(variables) <= MAX_STRING_BYTES &&
                request->args.len + variables.len + LIST_ENDS < WARM_ARGUMENT_SLOTS;
    vec_each (entry, &variables)
        fits &= entry->len < WARM_MAX_LATE_VALUE_BYTES ||
                str_eq(server_view_of_variable(*entry), *entry);
    return fits ? NULL : "its arguments or its environment are very long";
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
    WarmForkRequest header = {
        .kind = REQUEST_FORK,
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
