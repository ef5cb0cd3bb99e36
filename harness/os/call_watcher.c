#include "harness/os/call_watcher.h"

#include "base/file.h"
#include "base/path.h"
#include "harness/os/inspect.h"
#include "harness/os/seccomp.h"
#include "harness/os/spawn.h"
#include "harness/os/spawn_observer.h"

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

struct CallWatcher {
    CallHandler handler;
    struct sock_fprog filter;
    int sender, receiver; /* Each new program's listener travels from one to the other. */
    pthread_t thread;

    /* The thread's own. The first of `waits` is the receiver, and the others are listeners. */
    Arena arena, call_arena;
    VEC(struct pollfd) waits;
    VEC(void *) tags; /* For each of `waits`. */
};

static void add_wait(CallWatcher *w, int fd, void *tag)
{
    vec_push(&w->arena, &w->waits, (struct pollfd){fd, POLLIN});
    vec_push(&w->arena, &w->tags, tag);
}

static void drop_wait(CallWatcher *w, size_t index)
{
    close(w->waits.items[index].fd);
    w->waits.items[index] = w->waits.items[--w->waits.len];
    w->tags.items[index] = w->tags.items[--w->tags.len];
}

/* Returns false once the watcher is closing. */
static bool receive_listener(CallWatcher *w)
{
    void *tag = NULL;
    union {
        char bytes[CMSG_SPACE(sizeof(int))];
        struct cmsghdr header;
    } control = {0};
    struct msghdr message = {.msg_iov = &(struct iovec){&tag, sizeof tag},
                             .msg_iovlen = 1,
                             .msg_control = &control,
                             .msg_controllen = sizeof control};
    ssize_t got = recvmsg(w->receiver, &message, MSG_CMSG_CLOEXEC);
    if (got <= 0)
        return got < 0;
    if (message.msg_controllen == 0) {
        w->handler.on_loss(w->handler.context, tag, EMFILE);
        return true;
    }
    int listener;
    memcpy(&listener, CMSG_DATA(&control.header), sizeof listener);
    /* Since Linux 6.6, this hands the processor straight over and back. */
    ioctl(listener, SECCOMP_IOCTL_NOTIF_SET_FLAGS, SECCOMP_USER_NOTIF_FD_SYNC_WAKE_UP);
    add_wait(w, listener, tag);
    return true;
}

static void answer_call(CallWatcher *w, int listener, void *tag)
{
    struct seccomp_notif call = {0};
    /* It fails if a signal has taken the caller away. */
    if (ioctl(listener, SECCOMP_IOCTL_NOTIF_RECV, &call) != 0)
        return;
    w->handler.on_call(w->handler.context, tag, &w->call_arena, (pid_t)call.pid, &call.data);
    struct seccomp_notif_resp answer = {call.id, .flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE};
    ioctl(listener, SECCOMP_IOCTL_NOTIF_SEND, &answer);
    arena_reset(&w->call_arena);
}

static void *watch(void *watcher)
{
    CallWatcher *w = watcher;
    add_wait(w, w->receiver, NULL);
    for (bool goes_on = true; goes_on;) {
        if (poll(w->waits.items, w->waits.len, -1) < 0)
            continue;
        for (size_t i = w->waits.len - 1; i > 0; i--)
            if (w->waits.items[i].revents & POLLIN)
                answer_call(w, w->waits.items[i].fd, w->tags.items[i]);
            else if (w->waits.items[i].revents & POLLHUP)
                drop_wait(w, i);
        goes_on = !w->waits.items[0].revents || receive_listener(w);
    }
    while (w->waits.len > 0)
        drop_wait(w, 0);
    arena_free(&w->call_arena);
    arena_free(&w->arena);
    return NULL;
}

int call_watcher_open(Arena *arena, CallHandler handler, CallWatcher **watcher)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return errno;
    *watcher = NEW(arena, CallWatcher);
    **watcher = (CallWatcher){handler, seccomp_build_filter(arena), ends[0], ends[1]};
    int error = pthread_create(&(*watcher)->thread, NULL, watch, *watcher);
    for (int i = 0; i < 2 && error; i++)
        close(ends[i]);
    return error;
}

void call_watcher_close(CallWatcher *watcher)
{
    shutdown(watcher->sender, SHUT_WR);
    pthread_join(watcher->thread, NULL);
    close(watcher->sender);
}

RUNS_IN_CHILD int call_watcher_attach(const CallWatcher *watcher, void *tag)
{
    int listener = seccomp_install(&watcher->filter);
    bool is_sent =
        listener >= 0 &&
        process_send_descriptors(watcher->sender, (Str){(char *)&tag, sizeof tag}, &listener, 1);
    int error = is_sent ? 0 : errno;
    /* If it was not sent, execve must fail and not wait for an answer. */
    syscall(SYS_close, listener);
    return error;
}

typedef struct {
    int listener, error;
} Trial;

/* A filter cannot be taken off, so it goes on a thread that ends. */
static void *try_listener(void *argument)
{
    Trial *trial = argument;
    struct sock_filter allow = BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW);
    trial->listener = seccomp_install(&(struct sock_fprog){1, &allow});
    trial->error = trial->listener < 0 ? errno : 0;
    return NULL;
}

/* Since Linux 5.5 a call can be let through, so this answer is refused only as having no caller.
 * Since 5.8 a listener tells when its last user is gone. Without either, programs would hang. */
static bool has_all_that_is_used(int listener)
{
    enum { HANGUP_MILLISECONDS = 2000 };
    struct seccomp_notif_resp answer = {.flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE};
    return ioctl(listener, SECCOMP_IOCTL_NOTIF_SEND, &answer) != 0 && errno == ENOENT &&
           cancel_wait(NULL, listener, HANGUP_MILLISECONDS);
}

Str call_watcher_probe(Arena *arena)
{
    if (!SECCOMP_ARCHITECTURE)
        return STR("the system calls of this architecture are not known to relit");
    pthread_t thread;
    Trial trial = {0};
    int copy, error = pthread_create(&thread, NULL, try_listener, &trial);
    if (!error && pthread_join(thread, NULL) == 0)
        error = trial.error;
    if (error == EBUSY)
        return STR("another program is already tracing relit's system calls");
    if (error)
        return str_format(arena, "seccomp user notification was refused: %s", file_error(error));
    bool is_recent = has_all_that_is_used(trial.listener);
    close(trial.listener);
    if (!is_recent)
        return STR("it needs Linux 5.8 or later");
    error = inspect_memory(getpid(), (uintptr_t)&trial.error, &copy, sizeof copy);
    /* A /proc of another namespace would show other processes under the ids of the test's. */
    if (!error &&
        !str_eq(path_real(arena, STR("/proc/self")), str_format(arena, "/proc/%d", getpid())))
        error = ESRCH;
    return error ? str_format(arena, "processes cannot be inspected: %s", file_error(error))
                 : (Str){0};
}
