/* Follows a path name by name, as the kernel is about to, and makes the test depend on each folder
 * and link on the way, and on the name that is missing if one is. */
#ifndef HARNESS_CACHE_WALK_H
#define HARNESS_CACHE_WALK_H
#include "harness/cache/recording.h"

#include <limits.h>
#include <sys/types.h>

/* Stands for a builtin, where a thread's id is asked for. */
enum { CALLER_BUILTIN = 0 };

/* Where a walk ended. */
typedef struct {
    char text[PATH_MAX];
    Str path;    /* Real; the text. */
    mode_t mode; /* 0 if nothing is there. */
    Place place;
    bool arrived; /* Otherwise the call is bound to fail on the way, or concerns no named file. */
} Destination;

/* `path` is absolute. `caller` is the thread that /proc/self stands for. */
void walk_path(Recording *recording, pid_t caller, Str path, bool follows_last, Destination *end);
#endif
