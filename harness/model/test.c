#include "harness/model/test.h"

#include "base/file.h"
#include "base/path.h"

Suite *catalog_add_suite(Arena *arena, Catalog *catalog, Config **config)
{
    Suite *suite = NEW(arena, Suite);
    Config defaults = {.suite = suite, .recursion_limit = -1, .pipefail = true, .builtins = true};
    suite->config = *config = catalog_add_config(arena, catalog, &defaults);
    suite->index = catalog->suites.len;
    vec_push(arena, &catalog->suites, suite);
    return suite;
}

Config *catalog_add_config(Arena *arena, Catalog *catalog, const Config *parent)
{
    Config *config = NEW(arena, Config);
    *config = *parent;
    config->env = env_copy(arena, &parent->env);
    config->features = (StrMap){0};
    vec_each (feature, &parent->features)
        strmap_insert(arena, &config->features, feature->key, NULL);
    config->substitutions = (Substitutions){0};
    vec_each (substitution, &parent->substitutions)
        vec_push(arena, &config->substitutions, *substitution);
    vec_push(arena, &catalog->configs, config);
    return config;
}

Test *catalog_add_test(Arena *arena, Catalog *catalog, const Config *config, Str path, Str file)
{
    const Suite *suite = config->suite;
    Buf key = buf_new(arena);
    buf_add_u64(&key, suite->index);
    buf_add_byte(&key, ' ');
    size_t name_start = key.len;
    buf_add(&key, suite->name);
    buf_add(&key, STR(" :: "));
    buf_add(&key, path);
    bool is_new;
    strmap_insert(arena, &catalog->test_keys, buf_str(&key), &is_new);
    if (!is_new)
        return NULL;
    Test *test = NEW(arena, Test);
    test->config = config;
    test->name = str_skip(buf_str(&key), name_start);
    test->path = str_tail(test->name, path.len);
    test->file = file.len ? file : path_join(arena, suite->source_root, path);
    test->group = config->group;
    test->index = catalog->tests.len;
    vec_push(arena, &catalog->tests, test);
    return test;
}

const ParallelGroup *catalog_group(Arena *arena, Catalog *catalog, Str name, uint32_t limit)
{
    vec_each (group, &catalog->groups)
        if (str_eq((*group)->name, name))
            return *group;
    ParallelGroup *group = NEW(arena, ParallelGroup);
    *group = (ParallelGroup){name, MAX_OF(limit, 1), catalog->groups.len};
    vec_push(arena, &catalog->groups, group);
    return group;
}

void catalog_free(Catalog *catalog)
{
    regex_pool_free(&catalog->regexes);
}

bool test_read(Arena *arena, const Test *test, Source *source, Diag *diag)
{
    *source = (Source){test->file};
    struct stat info;
    /* Opening a pipe would wait for ever. */
    if (file_stat(test->file, &info) == 0 && !S_ISREG(info.st_mode))
        return diag_error(diag, source, (Str){0}, "a test must be a regular file");
    int error = file_read(arena, test_script_file(test), &source->text);
    return !error ||
           diag_error(diag, source, (Str){0}, "cannot read the test: %s", file_error(error));
}

static Str mirror_folder(Arena *arena, const Test *test, Str root)
{
    Str inside = str_head(test->path, test->path.len - path_name(test->path).len);
    str_consume_suffix(&inside, STR("/"));
    return path_join(arena, root, inside);
}

Str test_operand(Arena *arena, const Test *test)
{
    const Suite *suite = test->config->suite;
    bool is_home_above =
        !test->config->is_lits && path_is_within(suite->source_root, suite->home, NULL);
    return is_home_above ? test->file : path_join(arena, suite->home, test->path);
}

Str test_exec_folder(Arena *arena, const Test *test)
{
    return mirror_folder(arena, test, test->config->suite->exec_root);
}

Str test_state_folder(Arena *arena, const Test *test)
{
    return mirror_folder(arena, test, test->config->suite->state_root);
}

Str test_expected_file(Arena *arena, const Test *test)
{
    Str root = test->config->suite->expected_root;
    return root.len ? path_join(arena, root, test->path)
                    : str_concat(arena, test->file, STR(".expected"));
}
