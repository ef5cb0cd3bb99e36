#include "harness/watch/dependencies.h"

#include "base/file.h"
#include "base/path.h"
#include "harness/script/outline.h"

static void add_to(TestDependencies *dependencies, StrMap *map, Str path, Test *test)
{
    Tests *tests = strmap_get(map, path);
    if (!tests) {
        tests = NEW(dependencies->arena, Tests);
        strmap_insert(dependencies->arena, map, str_copy(dependencies->arena, path), NULL)->value =
            tests;
    }
    if (tests->len == 0 || *vec_last(tests) != test)
        vec_push(dependencies->arena, tests, test);
}

/* Changes are reported under the name of the file itself, not of a link to it. */
static void add_dependency(TestDependencies *dependencies, Arena *scratch, Str path, Test *test)
{
    add_to(dependencies, &dependencies->tests_by_path, path, test);
    if (file_exists(path))
        add_to(dependencies, &dependencies->tests_by_path, path_real(scratch, path), test);
}

/* In every folder of PATH up to the one that has it, as a build may be about to make it. */
static void add_program(TestDependencies *dependencies, Arena *scratch, Str name, Test *test)
{
    for (Str folders = env_get(&test->config->env, STR("PATH")); folders.len > 0;) {
        Str folder = str_take_until(&folders, ':'), path = path_resolve(scratch, folder, name);
        if (!path_is_absolute(folder) || path_is_within(folder, dependencies->temporary, NULL))
            continue;
        add_dependency(dependencies, scratch, path, test);
        if (file_exists(path))
            return;
    }
}

/* Many words only look like paths. Outside the suite, just files that exist are believed. */
static bool is_input(const Test *test, Str path)
{
    const Suite *suite = test->config->suite;
    struct stat info;
    if (path_is_within(path, suite->source_root, NULL) ||
        (suite->expected_root.len > 0 && path_is_within(path, suite->expected_root, NULL)))
        return true;
    return !path_is_within(path, STR("/dev"), NULL) && !path_is_within(path, STR("/proc"), NULL) &&
           file_stat(path, &info) == 0 && S_ISREG(info.st_mode);
}

static void add_commands(TestDependencies *dependencies, Arena *scratch, Test *test)
{
    Outline outline;
    Diag ignored = diag_new(scratch);
    if (!outline_read(scratch, test, &outline, &ignored))
        return;
    /* A relative name is as often that of an output. */
    StrList paths = outline_paths(scratch, &outline, ABSOLUTE_WORDS);
    vec_each (path, &paths)
        if (is_input(test, *path))
            add_dependency(dependencies, scratch, *path, test);
    vec_each (command, &outline.commands) {
        Str name = command->args.items[0];
        if (path_is_absolute(name))
            add_dependency(dependencies, scratch, path_resolve(scratch, name, name), test);
        else if (name.len > 0 && !str_contains(name, STR("/")))
            add_program(dependencies, scratch, name, test);
    }
}

TestDependencies dependencies_read(Arena *arena, const Catalog *catalog, Str temporary)
{
    TestDependencies dependencies = {arena, temporary};
    Arena scratch = {0};
    vec_each (test, &catalog->tests) {
        add_dependency(&dependencies, &scratch, (*test)->file, *test);
        add_to(&dependencies, &dependencies.tests_by_folder, path_folder((*test)->file), *test);
        if ((*test)->config->format == FORMAT_SHELL)
            add_commands(&dependencies, &scratch, *test);
        arena_reset(&scratch);
    }
    arena_free(&scratch);
    return dependencies;
}

void dependencies_add_seen(TestDependencies *dependencies, Test *test, StrList paths)
{
    vec_each (path, &paths)
        if (is_input(test, *path) && !file_is_folder(*path))
            add_to(dependencies, &dependencies->tests_by_path, *path, test);
}

static bool mark(const Tests *tests, bool *concerned)
{
    for (size_t i = 0; tests && i < tests->len; i++)
        concerned[tests->items[i]->index] = true;
    return tests;
}

/* Other tests, of other runs or just removed, are no reason to run their neighbours. */
static bool may_be_included(const Test *neighbour, Str path)
{
    if (!file_exists(path) || file_is_folder(path))
        return false;
    if (!str_eq(path_folder(path), path_folder(neighbour->file)))
        return true;
    vec_each (suffix, &neighbour->config->suffixes)
        if (str_ends_with(path, *suffix))
            return false;
    return !str_eq(path_extension(path), path_extension(neighbour->file));
}

void dependencies_mark(const TestDependencies *dependencies, Str path, bool may_guess,
                       bool *concerned)
{
    bool is_named = mark(strmap_get(&dependencies->tests_by_path, path), concerned);
    if (!is_named && (file_is_folder(path) || !file_exists(path)))
        vec_each (entry, &dependencies->tests_by_path)
            if (path_is_within(entry->key, path, NULL))
                mark(entry->value, concerned);
    may_guess &= !is_named;
    for (Str above = path_folder(path); above.len > 1; above = path_folder(above)) {
        mark(strmap_get(&dependencies->tests_by_path, above), concerned);
        const Tests *neighbours = strmap_get(&dependencies->tests_by_folder, above);
        if (may_guess && neighbours && may_be_included(neighbours->items[0], path))
            mark(neighbours, concerned);
        may_guess &= !neighbours;
    }
}

bool dependencies_ignore(Str path)
{
    Str name = path_name(path);
    /* Vim probes a folder with a file named 4913. */
    return str_starts_with(name, STR(".")) || str_starts_with(name, STR("#")) ||
           str_ends_with(name, STR("~")) || str_is(name, "4913") || str_is(name, "Output") ||
           str_is(name, "__pycache__");
}
