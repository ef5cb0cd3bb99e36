/* Which tests a change to a file concerns, as far as their RUN lines tell. */
#ifndef HARNESS_WATCH_DEPENDENCIES_H
#define HARNESS_WATCH_DEPENDENCIES_H
#include "harness/model/test.h"

typedef struct {
    Arena *arena;
    Str temporary;
    StrMap tests_by_path;   /* Those that name it: as their file, an input or a program. */
    StrMap tests_by_folder; /* Those whose files lie directly in it. */
} TestDependencies;

/* `temporary` is the run's own folder, in which nothing is needed. */
TestDependencies dependencies_read(Arena *arena, const Catalog *catalog, Str temporary);

/* Adds files that the test was seen to use. */
void dependencies_add_seen(TestDependencies *dependencies, Test *test, StrList paths);

/* Sets `concerned[test->index]` for each test that needs `path`, or something above or below it.
 * A file that no test names may be included by one that is, so if `may_guess`, it concerns the
 * tests in the nearest folder above it that has any. */
void dependencies_mark(const TestDependencies *dependencies, Str path, bool may_guess,
                       bool *concerned);

/* Whether relit or an editor, and not the user, makes files such as this. */
bool dependencies_ignore(Str path);
#endif
