/* Is told of the system calls that programs make, through seccomp. A thread of its own answers
 * them, so they go on whatever the program's parent is waiting for. */
#ifndef HARNESS_OS_CALL_WATCHER_H
#define HARNESS_OS_CALL_WATCHER_H
#include "base/str.h"

#include <linux/seccomp.h>
#include <sys/types.h>

typedef struct CallWatcher CallWatcher;

/* Called on the watcher's thread, with the `tag` that the program was attached with. */
typedef struct {
    void *context;
    /* The caller is stopped until this returns. `arena` is for the call alone. */
    void (*on_call)(void *context, void *tag, Arena *arena, pid_t caller,
                    const struct seccomp_data *call);
    void (*on_loss)(void *context, void *tag, int error); /* The program cannot be watched. */
} CallHandler;

/* Why this system does not allow watching; empty if it does. */
Str call_watcher_probe(Arena *arena);

/* Returns 0 or an errno value. */
int call_watcher_open(Arena *arena, CallHandler handler, CallWatcher **watcher);
void call_watcher_close(CallWatcher *watcher);

/* Call in a child, just before its execve. Returns 0 or an errno value. */
int call_watcher_attach(const CallWatcher *watcher, void *tag);
#endif
