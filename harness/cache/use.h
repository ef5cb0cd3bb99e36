/* Turns what a test is about to do with a path into facts, or into a reason not to store it. */
#ifndef HARNESS_CACHE_USE_H
#define HARNESS_CACHE_USE_H
#include "harness/builtins/fs.h"
#include "harness/cache/walk.h"

/* A set of these. The empty one only asks whether the path exists, and what it is. */
typedef unsigned Use;
enum {
    USE_FOLLOWS = 1 << 0, /* A link in the last place. */
    /* The contents of a file. Asking for its size or times counts, as programs take them to stand
     * for the contents: Python does not open a source whose compiled form looks current. */
    USE_READS = 1 << 1,
    USE_LISTS = 1 << 2,
    USE_OPENS = 1 << 3,   /* So a device, pipe or socket there is talked to. */
    USE_CREATES = 1 << 4, /* If nothing is there. */
    USE_CHANGES = 1 << 5, /* If something is there. */
    USE_TIMES = 1 << 6,   /* It is told when the file was changed. */
    USE_RUNS = 1 << 7,
};

/* `path` is absolute. */
void use_path(Recording *recording, pid_t caller, Str path, Use use);
/* The same for a program, with the interpreters that the kernel opens for it. */
void use_program(Recording *recording, pid_t caller, Str path);
/* The same for what FsObserver reports. */
void use_by_builtin(Recording *recording, FsAccess access, Str path);
#endif
