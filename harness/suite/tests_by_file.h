/* Which tests name a file in their RUN lines. The first question reads every test of the catalog,
 * and any thread may ask. */
#ifndef HARNESS_SUITE_TESTS_BY_FILE_H
#define HARNESS_SUITE_TESTS_BY_FILE_H
#include "harness/model/test.h"

#include <pthread.h>

typedef struct {
    const Catalog *catalog;
    pthread_mutex_t lock;
    Arena arena;
    bool is_filled;
    StrMap tests_by_path;
} TestsByFile;

TestsByFile tests_by_file_new(const Catalog *catalog);
void tests_by_file_free(TestsByFile *index);

/* `path` is absolute, with or without its links followed. A test is not listed for its own file. */
Tests tests_by_file_find(TestsByFile *index, Str path);
#endif
