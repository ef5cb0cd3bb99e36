/* Learns from inotify which files have changed. It watches folders, since editors and linkers
 * replace a file rather than write in it. A function that returns int gives 0 or an errno value. */
#ifndef HARNESS_OS_FILE_WATCHER_H
#define HARNESS_OS_FILE_WATCHER_H
#include "base/map.h"

typedef struct {
    int fd;
    Arena arena;
    IdMap folders; /* By watch descriptor, each a StrList of the folder's names. */
} FileWatcher;

typedef struct {
    StrMap paths;  /* A set. */
    bool has_gaps; /* The kernel's queue overflowed. */
} FileChanges;

int file_watcher_open(FileWatcher *watcher);
void file_watcher_close(FileWatcher *watcher);

/* Watches the folder or, while it does not exist, the nearest one above it. */
int file_watcher_add(FileWatcher *watcher, Str folder);

typedef enum {
    WAIT_NOT,
    WAIT_FOR_QUIET,  /* Such as follows a save or a build. */
    WAIT_FOR_CHANGE, /* And then for quiet. */
} FileWatcherWait;

/* Adds what has changed since the last call. */
int file_watcher_read(Arena *arena, FileWatcher *watcher, FileWatcherWait wait,
                      FileChanges *changes);
#endif
