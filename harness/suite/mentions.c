#include "harness/suite/mentions.h"

#include "base/path.h"
#include "harness/script/outline.h"

Mentions mentions_new(const Catalog *catalog)
{
    return (Mentions){catalog, PTHREAD_MUTEX_INITIALIZER};
}

void mentions_free(Mentions *mentions)
{
    arena_free(&mentions->arena);
}

static void add_mention(Mentions *mentions, Str path, Test *test)
{
    Arena *arena = &mentions->arena;
    Tests *tests = strmap_get(&mentions->tests_by_path, path);
    if (!tests) {
        tests = NEW(arena, Tests);
        strmap_insert(arena, &mentions->tests_by_path, str_copy(arena, path), NULL)->value = tests;
    }
    if (tests->len == 0 || *vec_last(tests) != test)
        vec_push(arena, tests, test);
}

static void fill(Mentions *mentions)
{
    Arena scratch = {0};
    vec_each (test, &mentions->catalog->tests) {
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
            add_mention(mentions, *path, *test);
            if (file_exists(*path))
                add_mention(mentions, path_real(&scratch, *path), *test);
        }
    }
    arena_free(&scratch);
    mentions->is_filled = true;
}

Tests mentions_of(Mentions *mentions, Str path)
{
    pthread_mutex_lock(&mentions->lock);
    if (!mentions->is_filled)
        fill(mentions);
    pthread_mutex_unlock(&mentions->lock);
    const Tests *tests = strmap_get(&mentions->tests_by_path, path);
    return tests ? *tests : (Tests){0};
}
