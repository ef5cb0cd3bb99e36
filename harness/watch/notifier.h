/* Learns from inotify which files have changed. It watches folders, since editors and linkers
 * replace a file rather than write in it. A function that returns int gives 0 or an errno value. */
#ifndef HARNESS_WATCH_NOTIFIER_H
#define HARNESS_WATCH_NOTIFIER_H
#include "base/map.h"

typedef struct {
    int fd;
    Arena arena;
    IdMap folders; /* By watch descriptor, each a StrList of the folder's names. */
} Notifier;

typedef struct {
    StrMap paths;  /* A set. */
    bool has_gaps; /* The kernel's queue overflowed. */
} Changes;

int notifier_open(Notifier *notifier);
void notifier_close(Notifier *notifier);

/* Watches the folder or, while it does not exist, the nearest one above it. */
int notifier_add(Notifier *notifier, Str folder);

typedef enum {
    WAIT_NOT,
    WAIT_FOR_QUIET,  /* Such as follows a save or a build. */
    WAIT_FOR_CHANGE, /* And then for quiet. */
} NotifierWait;

/* Adds what has changed since the last call. */
int notifier_read(Arena *arena, Notifier *notifier, NotifierWait wait, Changes *changes);
#endif
