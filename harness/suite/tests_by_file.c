#include "harness/suite/tests_by_file.h"

#include "base/file.h"
#include "base/path.h"
#include "harness/script/outline.h"

TestsByFile tests_by_file_new(const Catalog *catalog)
{
    return (TestsByFile){catalog, PTHREAD_MUTEX_INITIALIZER};
}

void tests_by_file_free(TestsByFile *index)
{
    arena_free(&index->arena);
}

static void add_test(TestsByFile *index, Str path, Test *test)
{
    Arena *arena = &index->arena;
    Tests *tests = strmap_get(&index->tests_by_path, path);
    if (!tests) {
        tests = NEW(arena, Tests);
        strmap_insert(arena, &index->tests_by_path, str_copy(arena, path), NULL)->value = tests;
    }
    if (tests->len == 0 || *vec_last(tests) != test)
        vec_push(arena, tests, test);
}

static void fill(TestsByFile *index)
{
    Arena scratch = {0};
    vec_each (test, &index->catalog->tests) {
        arena_reset(&scratch);
        Outline outline;
        Diag ignored = diag_new(&scratch);
        if ((*test)->config->format != FORMAT_SHELL ||
            !outline_read(&scratch, *test, &outline, &ignored))
            continue;
        StrList paths = outline_paths(&scratch, &outline, ALL_WORDS);
        vec_each (path, &paths) {
            if (str_eq(*path, (*test)->file))
                continue;
            add_test(index, *path, *test);
            if (file_exists(*path))
                add_test(index, path_real(&scratch, *path), *test);
        }
    }
    arena_free(&scratch);
    index->is_filled = true;
}

Tests tests_by_file_find(TestsByFile *index, Str path)
{
    pthread_mutex_lock(&index->lock);
    if (!index->is_filled)
        fill(index);
    pthread_mutex_unlock(&index->lock);
    const Tests *tests = strmap_get(&index->tests_by_path, path);
    return tests ? *tests : (Tests){0};
}
