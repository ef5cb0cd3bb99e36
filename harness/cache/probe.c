#include "harness/cache/probe.h"

#include "base/file.h"
#include "harness/cache/calls.h"
#include "harness/cache/filter.h"

#include <errno.h>
#include <pthread.h>
#include <unistd.h>

/* A filter cannot be taken off, so it goes on a thread that ends. */
static void *try_listener(void *error)
{
    struct sock_filter allow = BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW);
    int listener = filter_install(&(struct sock_fprog){1, &allow});
    if (listener < 0)
        *(int *)error = errno;
    else
        close(listener);
    return NULL;
}

static int check_listener(void)
{
    pthread_t thread;
    int error = 0, start_error = pthread_create(&thread, NULL, try_listener, &error);
    if (start_error)
        return start_error;
    pthread_join(thread, NULL);
    return error;
}

Str probe_tracing(Arena *arena)
{
    if (!FILTER_ARCHITECTURE)
        return STR("the system calls of this architecture are not known to relit");
    int error = check_listener();
    if (error == EBUSY)
        return STR("another program is already tracing relit's system calls");
    if (error)
        return str_format(arena, "seccomp user notification was refused: %s", file_error(error));
    error = calls_check_access();
    return error ? str_format(arena, "processes cannot be inspected: %s", file_error(error))
                 : (Str){0};
}
