/* Records what one worker's tests use. The functions are for the worker's thread. */
#ifndef HARNESS_CACHE_TRACER_H
#define HARNESS_CACHE_TRACER_H
#include "harness/builtins/fs.h"
#include "harness/cache/recording.h"
#include "harness/os/process_group.h"

typedef struct Tracer Tracer;

/* Returns 0 or an errno value. */
int tracer_open(Arena *arena, ProcessGroup *worker, Tracer **tracer);
void tracer_close(Tracer *tracer);

/* Until `tracer_end`, the recording belongs to the tracer, and takes in what the worker's new
 * programs do and what the observer that is returned is told. */
const FsObserver *tracer_begin(Tracer *tracer, Recording *recording);
void tracer_end(Tracer *tracer);
#endif
