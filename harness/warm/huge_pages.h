/* A fork inherits no page tables for the code and constants that it maps from files. It takes a
 * fault for each 64 KiB that it touches, and undoes them all as it exits. So a run keeps one copy
 * of each large part in huge pages, which all its servers map in place of the file.
 *
 * Any thread may call these, but for the first and the last. */
#ifndef HARNESS_WARM_HUGE_PAGES_H
#define HARNESS_WARM_HUGE_PAGES_H
#include "base/map.h"
#include "harness/warm/protocol.h"

#include <pthread.h>
#include <stdatomic.h>
#include <sys/types.h>

typedef struct {
    int fd; /* Holds the copies. */
    uint64_t used_bytes, max_bytes;
    Arena arena;
    StrMap offsets;      /* In the file, by what was copied. */
    atomic_size_t count; /* Of the copies. */
    atomic_bool is_off;  /* The system has no such pages, or does not let a server map them. */
    pthread_mutex_t lock;
} HugePages;

/* Call before the workers start, so that each has the descriptor. */
void huge_pages_open(HugePages *pages, uint64_t max_bytes);

/* Lists the parts of an idle server that have a copy, and first makes those that it lacks if
 * `adds`. Returns false, and does not wait, while another thread is at work. */
bool huge_pages_match(HugePages *pages, pid_t server, bool adds, WarmMapRequest *request);

void huge_pages_close(HugePages *pages);
#endif
