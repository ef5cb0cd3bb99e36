#include "harness/cache/tracer.h"

#include "harness/cache/system_calls.h"
#include "harness/cache/use.h"
#include "harness/os/call_watcher.h"
#include "harness/os/helper_call.h"
#include "harness/os/spawn_observer.h"

#include <unistd.h>

struct TracedServer {
    Recording loading;
    bool is_loaded; /* From then on, its calls are those of its forks, and the running test's. */
};

struct Tracer {
    ProcessGroup *worker;
    SpawnObserver hooks;
    FsObserver observer;
    const TracerClient *client;
    CallWatcher *watcher;

    /* The worker's, and its child's while it waits for that. */
    Arena *arena;
    VEC(TracedServer *) servers;
    TracedServer *next_server, *starting_server;
    int start_error;

    pthread_mutex_t lock; /* Over the recordings, and `is_loaded`. */
    Recording *recording; /* NULL between tests. */
};

static void note_gap(Recording *recording, int error)
{
    recording_refuse(recording, "a program could not be traced: %s", file_error(error));
    recording->is_skewed = true;
}

/* Returns with the lock held. NULL if no test is being recorded. */
static Recording *lock_recording(Tracer *tracer, TracedServer *server)
{
    pthread_mutex_lock(&tracer->lock);
    return server && !server->is_loaded ? &server->loading : tracer->recording;
}

static void report_gap(void *context, void *server, int error)
{
    Tracer *tracer = context;
    Recording *recording = lock_recording(tracer, server);
    if (recording)
        note_gap(recording, error);
    pthread_mutex_unlock(&tracer->lock);
}

static void record_call(void *context, void *server, Arena *arena, pid_t caller,
                        const struct seccomp_data *call)
{
    Tracer *tracer = context;
    Recording *recording = lock_recording(tracer, server);
    const TracerClient *client = tracer->client;
    if (recording && client &&
        helper_call_is_marked((uint64_t)call->nr, call->args[0], call->args[4]))
        client->on_helper_call(client->context, recording, caller, call->nr, call->args[2]);
    else if (recording)
        system_call_record(recording, arena, caller, call);
    pthread_mutex_unlock(&tracer->lock);
}

static void notice_builtin(void *context, FsAccess access, Str path)
{
    Tracer *tracer = context;
    use_by_builtin(lock_recording(tracer, NULL), access, path);
    pthread_mutex_unlock(&tracer->lock);
}

static void before_spawn(void *context, Str cwd)
{
    Tracer *tracer = context;
    tracer->starting_server = tracer->next_server;
    tracer->next_server = NULL;
    notice_builtin(tracer, FS_LOOK_UP, cwd);
}

RUNS_IN_CHILD static void before_exec(void *context)
{
    Tracer *tracer = context;
    int error = call_watcher_attach(tracer->watcher, tracer->starting_server);
    tracer->start_error = error ? error : tracer->start_error;
}

/* What a server reads of any test's scratch space counts as an input. */
static TracedServer *expect_server(void *context)
{
    Tracer *tracer = context;
    TracedServer *server = NEW(tracer->arena, TracedServer);
    const Recording *test = lock_recording(tracer, NULL);
    server->loading =
        (Recording){.hasher = test->hasher,
                    .scratch_paths = {test->scratch_paths.temporary, test->scratch_paths.tmpdir,
                                      test->scratch_paths.temporary_alias}};
    if (tracer->client)
        tracer->client->on_server_start(tracer->client->context, &server->loading);
    pthread_mutex_unlock(&tracer->lock);
    /* It loads a part of relit from one of the worker's descriptors. */
    idmap_insert(&server->loading.arena, &server->loading.threads, (uint64_t)gettid(), NULL);
    vec_push(tracer->arena, &tracer->servers, server);
    return tracer->next_server = server;
}

static void use_server(void *context, TracedServer *server)
{
    Tracer *tracer = context;
    Recording *recording = lock_recording(tracer, NULL);
    if (!server->is_loaded && tracer->start_error)
        note_gap(&server->loading, tracer->start_error);
    server->is_loaded = true;
    recording_merge(recording, &server->loading);
    recording->used_server = true;
    if (tracer->client)
        tracer->client->on_server_fork(tracer->client->context, &server->loading);
    pthread_mutex_unlock(&tracer->lock);
}

int tracer_open(Arena *arena, ProcessGroup *worker, const TracerClient *client, Tracer **opened)
{
    Tracer *tracer = NEW(arena, Tracer);
    *tracer = (Tracer){worker,
                       {tracer, before_spawn, before_exec, expect_server, use_server},
                       {notice_builtin, tracer},
                       client,
                       .arena = arena,
                       .lock = PTHREAD_MUTEX_INITIALIZER};
    int error =
        call_watcher_open(arena, (CallHandler){tracer, record_call, report_gap}, &tracer->watcher);
    *opened = error ? NULL : tracer;
    return error;
}

void tracer_close(Tracer *tracer)
{
    call_watcher_close(tracer->watcher);
    vec_each (server, &tracer->servers)
        recording_free(&(*server)->loading);
}

static void switch_recording(Tracer *tracer, Recording *recording)
{
    pthread_mutex_lock(&tracer->lock);
    tracer->recording = recording;
    pthread_mutex_unlock(&tracer->lock);
    process_group_observe(tracer->worker, recording ? &tracer->hooks : NULL);
}

const FsObserver *tracer_begin(Tracer *tracer, Recording *recording)
{
    tracer->start_error = 0;
    switch_recording(tracer, recording);
    return &tracer->observer;
}

void tracer_end(Tracer *tracer)
{
    if (tracer->start_error)
        report_gap(tracer, NULL, tracer->start_error);
    switch_recording(tracer, NULL);
}
