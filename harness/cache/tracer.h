/* Records what one worker's tests use. The functions are for the worker's thread. */
#ifndef HARNESS_CACHE_TRACER_H
#define HARNESS_CACHE_TRACER_H
#include "harness/builtins/fs.h"
#include "harness/cache/recording.h"
#include "harness/os/process_group.h"

typedef struct Tracer Tracer;

/* For a module that loads code of its own into the programs. No two calls overlap. A server is
 * known by its recording, which lasts as long as the tracer. */
typedef struct {
    void *context;
    /* On any thread, for a call with the mark of os/helper_call.h, which is otherwise ignored.
     * `recording` is the test's, or that of a server that is loading. */
    void (*on_helper_call)(void *context, Recording *recording, pid_t caller, int number,
                           uint64_t third_argument);
    void (*on_server_start)(void *context, const Recording *server);
    void (*on_server_fork)(void *context, const Recording *server);
} TracerClient;

/* Returns 0 or an errno value. `client` may be NULL. */
int tracer_open(Arena *arena, ProcessGroup *worker, const TracerClient *client, Tracer **tracer);
void tracer_close(Tracer *tracer);

/* Until `tracer_end`, the recording belongs to the tracer, and takes in what the worker's new
 * programs do and what the observer that is returned is told. */
const FsObserver *tracer_begin(Tracer *tracer, Recording *recording);
void tracer_end(Tracer *tracer);
#endif
