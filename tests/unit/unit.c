#include "tests/unit/unit.h"

#include "base/file.h"
#include "base/path.h"

static Arena arena;
static StrList scratch_folders;
Arena *const test_arena = &arena;

int unit_end_test(void **state)
{
    vec_each (folder, &scratch_folders)
        file_remove_tree(*folder);
    scratch_folders = (StrList){0};
    arena_free(&arena);
    return 0;
}

void unit_assert_contains(Str actual, const char *part, const char *file, int line)
{
    if (str_contains(actual, str_from(part)))
        return;
    print_error("'%s' is not in:\n%.*s\n", part, STR_ARG(actual));
    _fail(file, line);
}

Str unit_scratch_folder(void)
{
    char name[] = "/tmp/relit-unit-XXXXXX";
    assert_non_null(mkdtemp(name));
    vec_push(&arena, &scratch_folders, path_real(&arena, str_from(name)));
    return *vec_last(&scratch_folders);
}

uint64_t unit_random(uint64_t *seed, uint64_t bound)
{
    *seed = *seed * 6364136223846793005u + 1442695040888963407u;
    return (*seed >> 24) % bound;
}
