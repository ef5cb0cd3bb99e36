#include "harness/cache/tracer.h"

#include "harness/cache/calls.h"
#include "harness/cache/filter.h"
#include "harness/cache/use.h"
#include "harness/process/tracer.h"

#include <errno.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#ifndef SECCOMP_IOCTL_NOTIF_SET_FLAGS
#define SECCOMP_IOCTL_NOTIF_SET_FLAGS SECCOMP_IOW(4, __u64)
#define SECCOMP_USER_NOTIF_FD_SYNC_WAKE_UP 1UL
#endif

struct TracedServer {
    Recording loading;
    bool is_loaded; /* From then on, its calls are those of its forks, and the running test's. */
};

struct Tracer {
    ProcessWorker *worker;
    ProcessTracer hooks;
    FsObserver observer;
    struct sock_fprog filter;
    int sender, receiver; /* Each new program's listener travels from one to the other. */
    pthread_t thread;

    /* The worker's, and its child's while it waits for that. */
    Arena arena;
    VEC(TracedServer *) servers;
    TracedServer *next_server, *starting_server;
    int start_error;

    pthread_mutex_t lock; /* Over the recordings, and `is_loaded`. */
    Recording *recording; /* NULL between tests. */
};

/* The thread's own. The first of `waits` is the receiver, and the others are listeners. */
typedef struct {
    Tracer *tracer;
    Arena arena, call_arena;
    VEC(struct pollfd) waits;
    VEC(TracedServer *) servers; /* For each of `waits`; NULL for an ordinary program. */
} Supervisor;

typedef union {
    char bytes[CMSG_SPACE(sizeof(int))];
    struct cmsghdr header;
} DescriptorMessage;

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

static void report_gap(Tracer *tracer, TracedServer *server, int error)
{
    Recording *recording = lock_recording(tracer, server);
    if (recording)
        note_gap(recording, error);
    pthread_mutex_unlock(&tracer->lock);
}

static void add_wait(Supervisor *s, int fd, TracedServer *server)
{
    vec_push(&s->arena, &s->waits, (struct pollfd){fd, POLLIN});
    vec_push(&s->arena, &s->servers, server);
}

static void drop_listener(Supervisor *s, size_t index)
{
    close(s->waits.items[index].fd);
    s->waits.items[index] = s->waits.items[--s->waits.len];
    s->servers.items[index] = s->servers.items[--s->servers.len];
}

/* Returns false once the tracer is closing. */
static bool receive_listener(Supervisor *s)
{
    TracedServer *server = NULL;
    DescriptorMessage control = {0};
    struct msghdr message = {.msg_iov = &(struct iovec){&server, sizeof server},
                             .msg_iovlen = 1,
                             .msg_control = &control,
                             .msg_controllen = sizeof control};
    ssize_t got = recvmsg(s->tracer->receiver, &message, MSG_CMSG_CLOEXEC);
    if (got <= 0)
        return got < 0;
    if (message.msg_controllen == 0) {
        report_gap(s->tracer, server, EMFILE);
        return true;
    }
    int listener;
    memcpy(&listener, CMSG_DATA(&control.header), sizeof listener);
    /* Since Linux 6.6, this hands the processor straight over and back. */
    ioctl(listener, SECCOMP_IOCTL_NOTIF_SET_FLAGS, SECCOMP_USER_NOTIF_FD_SYNC_WAKE_UP);
    add_wait(s, listener, server);
    return true;
}

static void answer_call(Supervisor *s, int listener, TracedServer *server)
{
    struct seccomp_notif call = {0};
    /* It fails if a signal has taken the caller away. */
    if (ioctl(listener, SECCOMP_IOCTL_NOTIF_RECV, &call) != 0)
        return;
    Recording *recording = lock_recording(s->tracer, server);
    if (recording)
        calls_record(recording, &s->call_arena, (pid_t)call.pid, &call.data);
    pthread_mutex_unlock(&s->tracer->lock);
    struct seccomp_notif_resp answer = {call.id, .flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE};
    ioctl(listener, SECCOMP_IOCTL_NOTIF_SEND, &answer);
    arena_reset(&s->call_arena);
}

static void *supervise(void *tracer)
{
    Supervisor s = {tracer};
    add_wait(&s, s.tracer->receiver, NULL);
    for (bool goes_on = true; goes_on;) {
        if (poll(s.waits.items, s.waits.len, -1) < 0)
            continue;
        for (size_t i = s.waits.len - 1; i > 0; i--)
            if (s.waits.items[i].revents & POLLIN)
                answer_call(&s, s.waits.items[i].fd, s.servers.items[i]);
            else if (s.waits.items[i].revents & POLLHUP)
                drop_listener(&s, i);
        goes_on = !s.waits.items[0].revents || receive_listener(&s);
    }
    while (s.waits.len > 1)
        drop_listener(&s, 1);
    arena_free(&s.call_arena);
    arena_free(&s.arena);
    return NULL;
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
    int listener = filter_install(&tracer->filter);
    DescriptorMessage control = {.header = {.cmsg_len = CMSG_LEN(sizeof listener),
                                            .cmsg_level = SOL_SOCKET,
                                            .cmsg_type = SCM_RIGHTS}};
    *(int *)CMSG_DATA(&control.header) = listener;
    struct iovec owner = {&tracer->starting_server, sizeof tracer->starting_server};
    struct msghdr message = {.msg_iov = &owner,
                             .msg_iovlen = 1,
                             .msg_control = &control,
                             .msg_controllen = sizeof control};
    if (listener < 0 || syscall(SYS_sendmsg, tracer->sender, &message, 0) < 0)
        tracer->start_error = errno;
    /* If it was not sent, execve must fail and not wait for an answer. */
    syscall(SYS_close, listener);
}

/* What a server reads of any test's scratch space counts as an input. */
static TracedServer *expect_server(void *context)
{
    Tracer *tracer = context;
    TracedServer *server = NEW(&tracer->arena, TracedServer);
    const Recording *test = lock_recording(tracer, NULL);
    server->loading = (Recording){.hasher = test->hasher,
                                  .territory = {test->territory.temporary, test->territory.tmpdir,
                                                test->territory.temporary_alias}};
    pthread_mutex_unlock(&tracer->lock);
    /* It loads a part of relit from one of the worker's descriptors. */
    idmap_insert(&server->loading.arena, &server->loading.threads, (uint64_t)gettid(), NULL);
    vec_push(&tracer->arena, &tracer->servers, server);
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
    pthread_mutex_unlock(&tracer->lock);
}

static void free_tracer(Tracer *tracer)
{
    close(tracer->sender);
    close(tracer->receiver);
    vec_each (server, &tracer->servers)
        recording_free(&(*server)->loading);
    Arena arena = tracer->arena;
    arena_free(&arena);
}

int tracer_open(ProcessWorker *worker, Tracer **opened)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return errno;
    Arena arena = {0};
    Tracer *tracer = NEW(&arena, Tracer);
    *tracer = (Tracer){worker,
                       {tracer, before_spawn, before_exec, expect_server, use_server},
                       {notice_builtin, tracer},
                       filter_build(&arena),
                       ends[0],
                       ends[1],
                       .lock = PTHREAD_MUTEX_INITIALIZER};
    tracer->arena = arena;
    int error = pthread_create(&tracer->thread, NULL, supervise, tracer);
    if (error)
        free_tracer(tracer);
    else
        *opened = tracer;
    return error;
}

void tracer_close(Tracer *tracer)
{
    if (!tracer)
        return;
    shutdown(tracer->sender, SHUT_WR);
    pthread_join(tracer->thread, NULL);
    free_tracer(tracer);
}

static void switch_recording(Tracer *tracer, Recording *recording)
{
    pthread_mutex_lock(&tracer->lock);
    tracer->recording = recording;
    pthread_mutex_unlock(&tracer->lock);
    process_worker_trace(tracer->worker, recording ? &tracer->hooks : NULL);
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
