/* Keeps the logs of a run's results. Past a budget, they go to files in the run's temporary
 * folder, which are mapped, so that memory stays bounded however many tests fail. */
#ifndef HARNESS_RUN_LOG_STORE_H
#define HARNESS_RUN_LOG_STORE_H
#include "base/str.h"

#include <pthread.h>

typedef struct {
    Str folder;
    pthread_mutex_t lock; /* Over what follows. */
    Arena arena;
    size_t bytes_in_memory;
    VEC(char *) files; /* Their mappings. */
    size_t last_file_bytes;
} LogStore;

/* Returns a copy that lasts until the store is freed, without its middle if it is longer than 1
 * MiB. Any thread may call this. */
Str log_store_keep(LogStore *store, Str log, bool *is_mapped);
void log_store_free(LogStore *store);
#endif
