/* Which tests name a file in their RUN lines. The first question reads every test of the catalog,
 * and any thread may ask. */
#ifndef HARNESS_SUITE_MENTIONS_H
#define HARNESS_SUITE_MENTIONS_H
#include "harness/suite/suite.h"

#include <pthread.h>

typedef struct {
    const Catalog *catalog;
    pthread_mutex_t lock;
    Arena arena;
    bool is_filled;
    StrMap tests_by_path;
} Mentions;

Mentions mentions_new(const Catalog *catalog);
void mentions_free(Mentions *mentions);

/* `path` is absolute, with or without its links followed. A test is not listed for its own file. */
Tests mentions_of(Mentions *mentions, Str path);
#endif
