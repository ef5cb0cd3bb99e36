#include "harness/debug/intercept.h"

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"

#include <fcntl.h>
#include <unistd.h>

/* Beside the program. The call is a list of fields that each end in a NUL: the umask, the folder,
 * the input file, the number of arguments, those, and the environment. */
#define CALL_FILE "intercepted-call"
#define INPUT_FILE "intercepted-input"

enum { POLL_MILLISECONDS = 10, CHUNK_BYTES = 1 << 16, MAX_INPUT_BYTES = 1 << 30 };

static int copy_input(Arena *arena, Str path)
{
    int fd = open(path.ptr, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600), error = 0;
    if (fd < 0)
        return errno;
    char *chunk = arena_alloc_raw(arena, CHUNK_BYTES);
    size_t total = 0;
    for (ssize_t got; !error && (got = read(STDIN_FILENO, chunk, CHUNK_BYTES)) != 0;) {
        error = got < 0 ? errno : file_write_all(fd, (Str){chunk, (size_t)got});
        if (!error && (total += (size_t)got) > MAX_INPUT_BYTES)
            error = EFBIG;
    }
    close(fd);
    return error;
}

/* A file serves as it is, so that the user may edit it between two runs in the debugger. */
static int save_input(Arena *arena, Str folder, Str *path)
{
    struct stat info;
    *path = path_real(arena, STR("/proc/self/fd/0"));
    if (file_stat(*path, &info) == 0 && S_ISREG(info.st_mode))
        return 0;
    *path = path_join(arena, folder, STR(INPUT_FILE));
    return copy_input(arena, *path);
}

int intercept_main(Arena *arena, Str own_path, StrList args)
{
    Str folder = path_folder(own_path), input;
    mode_t mask = umask(0077);
    int error = save_input(arena, folder, &input);
    StrList fields = {0};
    vec_push(arena, &fields, str_format(arena, "%u", mask));
    vec_push(arena, &fields, path_current(arena));
    vec_push(arena, &fields, input);
    vec_push(arena, &fields, str_format(arena, "%zu", args.len));
    strlist_append(arena, &fields, args);
    strlist_append(arena, &fields, env_of_process(arena).entries);
    vec_push(arena, &fields, STR(""));
    if (!error)
        error = file_replace(path_join(arena, folder, STR(CALL_FILE)),
                             str_join(arena, fields, (Str){"", 1}));
    if (!error)
        for (;;)
            pause();
    Diag diag = diag_new(arena);
    diag_fail(&diag, "cannot save the program's input: %s", file_error(error));
    diag_flush(&diag);
    return EXIT_TROUBLE;
}

static InterceptedCall read_call(Arena *arena, Str fields)
{
    InterceptedCall call = {0};
    uint32_t mask = 0, count = 0;
    str_to_u32(str_take_until(&fields, '\0'), &mask);
    call.umask = mask;
    call.cwd = str_take_until(&fields, '\0');
    call.input = str_take_until(&fields, '\0');
    str_to_u32(str_take_until(&fields, '\0'), &count);
    while (call.args.len < count)
        vec_push(arena, &call.args, str_take_until(&fields, '\0'));
    while (fields.len > 0)
        vec_push(arena, &call.env.entries, str_take_until(&fields, '\0'));
    return call;
}

bool intercept_prepare(Session *session, Str *word, Diag *diag)
{
    Arena *arena = &session->arena;
    Str link = path_join(arena, session->scratch.temporary, STR(INTERCEPT_NAME));
    Buf quoted = buf_new(arena);
    text_add_shell_word(&quoted, link);
    *word = buf_str(&quoted);
    return symlink(path_real(arena, STR("/proc/self/exe")).ptr, link.ptr) == 0 ||
           diag_fail(diag, "cannot make '%s': %s", link.ptr, file_error(errno));
}

typedef struct {
    Arena *arena;
    Attempt *attempt;
    Str call_file;
    InterceptHandler *handler;
    void *context;
    bool was_reached;
} Interception;

static void await_call(Worker *worker, Interception *interception)
{
    Str fields;
    while (!cancel_is_raised(&worker->cancel) && !interception->was_reached) {
        if (file_exists(interception->call_file) &&
            file_read(&worker->arena, interception->call_file, &fields) == 0) {
            InterceptedCall call = read_call(&worker->arena, fields);
            interception->was_reached = true;
            interception->handler(interception->context, worker, &call);
        } else {
            cancel_wait(&worker->cancel, -1, POLL_MILLISECONDS);
        }
    }
}

/* One worker runs the test and the other waits for the call. Whichever ends first ends both. */
static void take_part(Worker *worker, void *context)
{
    Interception *interception = context;
    if (worker->index == 0)
        attempt_execute(interception->arena, worker, (AttemptMode){0}, interception->attempt);
    else
        await_call(worker, interception);
    worker_pool_stop(worker->pool, STOP_DONE);
}

bool intercept_run(Arena *arena, Session *session, Attempt *attempt, InterceptHandler *handler,
                   void *context)
{
    Interception interception = {arena, attempt,
                                 path_join(arena, session->scratch.temporary, STR(CALL_FILE)),
                                 handler, context};
    worker_pool_run(&session->pool, 2, take_part, &interception);
    worker_pool_restart(&session->pool);
    return interception.was_reached;
}
