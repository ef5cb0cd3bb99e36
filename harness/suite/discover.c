#include "harness/suite/discover.h"

#include "base/file.h"
#include "base/path.h"
#include "harness/script/script.h"
#include "harness/suite/config_file.h"
#include "harness/suite/environment.h"
#include "harness/suite/gtest_list.h"
#include "harness/suite/lit_bridge.h"

#include <dirent.h>
#include <fnmatch.h>

/* Where no suffixes are configured, a file of the first kind is a test, and one of the second is a
 * test if it has a RUN line. */
static const char sure_suffixes[] = ".test .ll .mir .mlir";
static const char likely_suffixes[] =
    ".c .cc .cpp .cxx .m .mm .cl .cu .hip .f90 .s .S .asm .td .txt .yaml .py .sh .rs .swift";

/* A folder of a suite that relit.yaml describes, or that nothing does. */
typedef struct Folder Folder;
struct Folder {
    const Folder *parent;
    const Config *config;
    Str source, inside; /* Absolute, and within the suite. */
    size_t depth;
    struct stat identity;
};

typedef struct {
    Arena *arena;
    const BridgeCall *call;
    const DiscoverOptions *options;
    Catalog *catalog;
    Diag *diag;
    StrList lit_names;  /* Of the files that mark a lit suite. */
    StrMap tops;        /* Each suite's top Folder, by the folder of its configuration. */
    StrMap folders;     /* By the suite's index and the path in it. */
    StrMap walked;      /* The same keys. */
    StrMap homeless;    /* Paths that were found to hold no configuration. */
    StrList lit_inputs; /* Waiting for the bridge. */
    size_t found;       /* Tests met, even if they were already listed. */
    bool has_warned_of_lit;
} Finder;

typedef struct {
    Str path, written; /* Absolute, and as the user wrote it. */
} Operand;

static bool has_file(const Finder *f, Str folder, Str name)
{
    return file_exists(path_join(f->arena, folder, name));
}

static bool has_lit_config(const Finder *f, Str folder)
{
    vec_each (name, &f->lit_names)
        if (has_file(f, folder, *name))
            return true;
    return false;
}

static Str folder_key(const Finder *f, const Config *config, Str inside)
{
    return str_format(f->arena, "%zu %.*s", config->suite->index, STR_ARG(inside));
}

/* Without its settings, tests would go unfound or unsupported, and the run would pass. */
static bool check_spelling(const Finder *f, Str folder, Str name)
{
    Str stem = str_head(name, name.len - path_extension(name).len);
    Source misnamed = {path_join(f->arena, folder, str_concat(f->arena, stem, STR(".yml")))};
    return !file_exists(misnamed.name) || has_file(f, folder, name) ||
           diag_error(f->diag, &misnamed, (Str){0}, "rename this file to '%s' to have it read",
                      name.ptr);
}

static bool apply_local_file(Finder *f, Folder *folder)
{
    Str path = path_join(f->arena, folder->source, STR(LOCAL_FILE_NAME));
    if (file_exists(path)) {
        Config *config = catalog_add_config(f->arena, f->catalog, folder->config);
        folder->config = config;
        return config_file_apply(f->arena, f->catalog, path, NULL, config, f->diag);
    }
    if (!f->has_warned_of_lit && has_file(f, folder->source, STR("lit.local.cfg"))) {
        f->has_warned_of_lit = true;
        diag_warning(
            f->diag, &(Source){path_join(f->arena, folder->source, STR("lit.local.cfg"))}, (Str){0},
            "not read, as no lit.cfg describes this suite; its settings go in " LOCAL_FILE_NAME);
    }
    return true;
}

static const Folder *open_folder(Finder *f, Folder settings)
{
    Folder *folder = NEW(f->arena, Folder);
    *folder = settings;
    file_stat(folder->source, &folder->identity);
    bool ok = check_spelling(f, folder->source, STR(SUITE_FILE_NAME)) &&
              check_spelling(f, folder->source, STR(LOCAL_FILE_NAME)) &&
              apply_local_file(f, folder);
    return ok ? folder : NULL;
}

static const Folder *subfolder(Finder *f, const Folder *parent, Str name)
{
    Str inside = path_join(f->arena, parent->inside, name);
    StrEntry *entry =
        strmap_insert(f->arena, &f->folders, folder_key(f, parent->config, inside), NULL);
    if (!entry->value)
        entry->value = (void *)open_folder(f, (Folder){parent, parent->config,
                                                       path_join(f->arena, parent->source, name),
                                                       inside, parent->depth + 1});
    return entry->value;
}

/* The top folder of the suite whose configuration, if it has one, is in `home`. */
static const Folder *open_suite(Finder *f, Str home)
{
    const Folder *top = strmap_get(&f->tops, home);
    if (top)
        return top;
    Config *config;
    Suite *suite = catalog_add_suite(f->arena, f->catalog, &config);
    suite->name = path_name(home).len ? path_name(home) : STR("tests");
    suite->home = suite->source_root = suite->exec_root = home;
    Env caller = env_of_process(f->arena);
    config->env = environment_for_tests(f->arena, &caller, f->options->passed_variables);
    config->guesses_tests = true;
    config->retries = f->options->retries;
    config->tool_folders = f->options->tool_folders;
    vec_push(f->arena, &config->excludes, STR("Inputs"));
    Str path = path_join(f->arena, home, STR(SUITE_FILE_NAME));
    suite->is_unconfigured = !file_exists(path);
    if (!suite->is_unconfigured &&
        !config_file_apply(f->arena, f->catalog, path, suite, config, f->diag))
        return NULL;
    top = open_folder(f, (Folder){.config = config, .source = suite->source_root});
    strmap_insert(f->arena, &f->tops, home, NULL)->value = (void *)top;
    return top;
}

static bool has_suffix_among(Str name, const char *suffixes)
{
    for (Str rest = str_from(suffixes); rest.len > 0;)
        if (str_ends_with(name, str_take_until(&rest, ' ')))
            return true;
    return false;
}

static bool looks_like_test(const Folder *folder, Str name)
{
    if (has_suffix_among(name, sure_suffixes))
        return true;
    if (!has_suffix_among(name, likely_suffixes) || str_is(name, SUITE_FILE_NAME) ||
        str_is(name, LOCAL_FILE_NAME))
        return false;
    Arena scratch = {0};
    Str text, path = path_join(&scratch, folder->source, name);
    struct stat info;
    bool is_test = file_stat(path, &info) == 0 && S_ISREG(info.st_mode) &&
                   (file_read(&scratch, path, &text) != 0 || str_contains(text, STR("RUN:")) ||
                    script_find_wide_encoding(text));
    arena_free(&scratch);
    return is_test;
}

static bool is_excluded(const Folder *folder, Str name)
{
    Arena scratch = {0};
    bool is_found = strlist_contains(folder->config->excludes, name);
    vec_each (each, &folder->config->excludes) {
        Str pattern = *each;
        bool is_path = str_consume(&pattern, STR("/"));
        bool has_wildcard = str_contains(pattern, STR("*")) || str_contains(pattern, STR("?"));
        if (!is_path && !has_wildcard)
            continue;
        Str text = is_path ? path_join(&scratch, folder->inside, name) : name;
        is_found |=
            str_eq(pattern, text) ||
            (has_wildcard && fnmatch(str_c(&scratch, pattern), str_c(&scratch, text),
                                     str_contains(pattern, STR("**")) ? 0 : FNM_PATHNAME) == 0);
    }
    arena_free(&scratch);
    return is_found;
}

static bool is_test_file(const Folder *folder, Str name, bool was_named)
{
    const Config *config = folder->config;
    if (str_starts_with(name, STR(".")) || is_excluded(folder, name))
        return false;
    if (config->guesses_tests)
        return was_named || (config->format == FORMAT_SHELL && looks_like_test(folder, name));
    if (!was_named && (str_is(name, SUITE_FILE_NAME) || str_is(name, LOCAL_FILE_NAME)))
        return false;
    vec_each (suffix, &config->suffixes)
        if (str_ends_with(name, *suffix))
            return true;
    return false;
}

static void add_file(Finder *f, const Folder *folder, Str name, bool was_named)
{
    if (!is_test_file(folder, name, was_named))
        return;
    f->found++;
    Str inside = path_join(f->arena, folder->inside, name);
    if (folder->config->format == FORMAT_SHELL) {
        catalog_add_test(f->arena, f->catalog, folder->config, inside, (Str){0});
        return;
    }
    GtestProgram program = {.file = path_join(f->arena, folder->source, name),
                            .path = inside,
                            .group = folder->config->group};
    vec_push(f->arena, &program.command, program.file);
    gtest_list(f->call, f->catalog, folder->config, program);
}

static bool is_own_ancestor(const Folder *folder)
{
    for (const Folder *above = folder->parent; above; above = above->parent)
        if (above->identity.st_ino == folder->identity.st_ino &&
            above->identity.st_dev == folder->identity.st_dev)
            return true;
    return false;
}

static bool walk(Finder *f, const Folder *folder);

static bool walk_subfolder(Finder *f, const Folder *parent, Str name)
{
    if (str_is(name, "Output") || str_is(name, ".git") || str_is(name, ".svn") ||
        is_excluded(parent, name))
        return true;
    const Folder *folder = subfolder(f, parent, name);
    if (!folder)
        return false;
    const Suite *suite = parent->config->suite;
    if (is_own_ancestor(folder) || str_eq(folder->source, suite->exec_root) ||
        str_eq(folder->source, suite->expected_root))
        return true;
    if (folder->depth > DISCOVER_MAX_DEPTH)
        return diag_fail(f->diag, "'%.*s' is more than %d folders deep", STR_ARG(folder->source),
                         DISCOVER_MAX_DEPTH);
    if (has_file(f, folder->source, STR(SUITE_FILE_NAME))) {
        folder = open_suite(f, folder->source);
    } else if (has_lit_config(f, folder->source)) {
        vec_push(f->arena, &f->lit_inputs, folder->source);
        f->found++;
        return true;
    }
    return folder && walk(f, folder);
}

static bool walk(Finder *f, const Folder *folder)
{
    bool is_new;
    strmap_insert(f->arena, &f->walked, folder_key(f, folder->config, folder->inside), &is_new);
    if (!is_new) {
        f->found++;
        return true;
    }
    FolderEntries entries;
    int error = file_list(f->arena, folder->source, &entries);
    if (error)
        return diag_fail(f->diag, "cannot list '%.*s': %s", STR_ARG(folder->source),
                         file_error(error));
    vec_push(f->arena, &f->catalog->folders, folder->source);
    vec_each (entry, &entries) {
        bool is_folder = entry->type == DT_DIR ||
                         (entry->type != DT_REG &&
                          file_is_folder(path_join(f->arena, folder->source, entry->name)));
        if (!is_folder)
            add_file(f, folder, entry->name, false);
        else if (!walk_subfolder(f, folder, entry->name))
            return false;
    }
    return true;
}

static bool fail_missing(const Finder *f, Str written)
{
    return diag_fail(f->diag, "there is no test or folder '%.*s'", STR_ARG(written));
}

/* `path` names a place below `home`, which stands for the same place below the source root. */
static bool add_from_suite(Finder *f, Str home, Str path, Str written)
{
    const Folder *folder = open_suite(f, home);
    if (!folder)
        return false;
    Str inside = {0};
    if (!path_is_within(folder->source, home, NULL) ||
        !path_is_within(path, folder->source, &inside))
        path_is_within(path, home, &inside);
    Str source = path_join(f->arena, folder->source, inside);
    if (!file_exists(source))
        return fail_missing(f, written);
    bool is_folder = file_is_folder(source);
    while (folder && inside.len > 0 && (is_folder || str_contains(inside, STR("/"))))
        folder = subfolder(f, folder, str_take_until(&inside, '/'));
    if (folder && !is_folder)
        add_file(f, folder, inside, true);
    return folder && (!is_folder || walk(f, folder));
}

static bool holds_config(Finder *f, Str path)
{
    if (strmap_find(&f->homeless, path))
        return false;
    if (file_is_folder(path) &&
        (has_file(f, path, STR(SUITE_FILE_NAME)) || has_lit_config(f, path)))
        return true;
    strmap_insert(f->arena, &f->homeless, path, NULL);
    return false;
}

/* The nearest folder upwards that is the home of a suite; empty if there is none. */
static Str find_home(Finder *f, Str path)
{
    for (;; path = path_folder(path)) {
        if (strmap_get(&f->tops, path) || holds_config(f, path))
            return path;
        if (path.len == 1)
            return (Str){0};
    }
}

/* With no configuration, the folder that the user named is the suite. */
static bool add_unconfigured(Finder *f, Str path, Str written)
{
    if (!file_exists(path))
        return fail_missing(f, written);
    if (f->options->config_prefix.len > 0)
        return diag_fail(f->diag, "--config-prefix finds no %.*s.cfg or the like for '%.*s'",
                         STR_ARG(f->options->config_prefix), STR_ARG(written));
    for (Str above = path; above.len > 1; above = path_folder(above))
        if (!check_spelling(f, above, STR(SUITE_FILE_NAME)))
            return false;
    return add_from_suite(f, file_is_folder(path) ? path : path_folder(path), path, written);
}

static bool add_input(Finder *f, Operand input)
{
    if (input.written.len == 0)
        return fail_missing(f, input.written);
    Str path = input.path, home = find_home(f, path);
    if (home.len == 0) {
        /* A link may lead into a suite from outside. */
        path = path_real(f->arena, path);
        home = find_home(f, path);
    }
    if (home.len == 0)
        return add_unconfigured(f, input.path, input.written);
    if (strmap_get(&f->tops, home) || has_file(f, home, STR(SUITE_FILE_NAME)))
        return add_from_suite(f, home, path, input.written);
    vec_push(f->arena, &f->lit_inputs, path);
    f->found++;
    return true;
}

static bool add_inputs(Finder *f, StrList inputs)
{
    Str current = path_current(f->arena);
    if (current.len == 0)
        return diag_fail(f->diag, "the working folder no longer exists");
    VEC(Operand) sorted = {0};
    vec_each (input, &inputs)
        vec_push(f->arena, &sorted, (Operand){path_resolve(f->arena, current, *input), *input});
    /* A folder then precedes what lies in it, which would else become a second suite. */
    vec_sort(&sorted, str_order);
    vec_each (input, &sorted) {
        size_t before = f->found;
        if (!add_input(f, *input))
            return false;
        if (f->found == before && f->options->diagnostics >= DIAGNOSE_WARNINGS)
            diag_warning(f->diag, NULL, (Str){0}, "input '%.*s' contained no tests",
                         STR_ARG(input->written));
    }
    return true;
}

StrList discover_lit_names(Arena *arena, Str prefix)
{
    static const char *const endings[] = {"site.cfg.py", "site.cfg", "cfg.py", "cfg"};
    StrList names = {0};
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        vec_push(arena, &names, str_format(arena, "%.*s.%s", STR_ARG(prefix), endings[i]));
    return names;
}

/* Tests that start beside their sources may read them by relative paths, so those stay there. */
static void place_state(Arena *arena, Suite *suite, Str folder)
{
    suite->state_root = folder.len
                            ? str_format(arena, "%.*s/suite-%zu", STR_ARG(folder), suite->index)
                            : suite->exec_root;
    if (!str_eq(suite->exec_root, suite->source_root))
        suite->exec_root = suite->state_root;
}

bool discover(Arena *arena, Worker *worker, LitBridge *bridge, Catalog *catalog, Diag *diag)
{
    const DiscoverOptions *options = bridge->options;
    BridgeCall call = {bridge, arena, worker, diag};
    Finder f = {arena, &call, options, catalog, diag};
    f.lit_names =
        discover_lit_names(arena, options->config_prefix.len ? options->config_prefix : STR("lit"));
    /* Suites of either kind may lie within the other, so each side hands the other what it meets.
     */
    for (StrList inputs = options->paths; inputs.len > 0; f.lit_inputs = (StrList){0}) {
        if (!add_inputs(&f, inputs))
            return false;
        inputs = (StrList){0};
        if (f.lit_inputs.len > 0 && !bridge_discover(&call, f.lit_inputs, catalog, &inputs))
            return false;
    }
    vec_each (suite, &catalog->suites)
        place_state(arena, *suite, options->state_folder);
    return true;
}
