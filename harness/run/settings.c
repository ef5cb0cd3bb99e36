#include "harness/run/settings.h"

#include "base/path.h"
#include "harness/builtins/fs.h"
#include "harness/suite/environment.h"

/* lit overrides what a configuration sets these to; a relit.yaml is taken at its word. */
static void set_temporary_folder(Session *session, Config *config)
{
    for (Str names = STR(TEMPORARY_FOLDER_VARIABLES); names.len > 0;) {
        Str name = str_copy(&session->arena, str_take_until(&names, ' '));
        Str value = env_get(&config->env, name);
        if (config->is_lits || !value.ptr || str_eq(value, str_from(getenv(name.ptr))))
            env_set(&session->arena, &config->env, name, session->scratch.tmpdir);
    }
}

/* Tests in a folder that is named after a stand-in are taken to be about that tool. */
static void find_tools_under_test(Session *session)
{
    const Config *original = NULL;
    Config *copy = NULL;
    vec_each (each, &session->catalog.tests) {
        Test *test = *each;
        Str root = test->config->suite->source_root;
        unsigned tools =
            stand_ins_named_in(test->path) |
            stand_ins_named_in(str_concat(&session->arena, path_name(root), STR("/.")));
        if (!tools)
            continue;
        if (!copy || original != test->config || copy->tools_under_test != tools) {
            original = test->config;
            copy = catalog_add_config(&session->arena, &session->catalog, original);
            copy->tools_under_test = tools;
        }
        test->config = copy;
    }
}

static unsigned find_replaceable_tools(Session *session, const Config *config)
{
    Arena scratch = {0};
    unsigned tools = 0;
    for (const StandIn *row = builtin_stand_ins; row->tool; row++) {
        Str found = fs_find_program(&(Fs){0}, &scratch, str_from(row->tool),
                                    env_get(&config->env, STR("PATH")));
        if (stand_in_may_replace(&session->scratch.stand_ins, row, found, config->tools_under_test))
            tools |= stand_in_bit(row);
    }
    arena_free(&scratch);
    return tools;
}

static int complete_config(Session *session, Config *config)
{
    config->builtins &= !session->options->no_builtins;
    config->timeout = discover_timeout(session->options, config);
    if (!getenv("LIT_PRESERVES_TMP"))
        set_temporary_folder(session, config);
    if (config->tool_folders.len > 0)
        env_prepend_path(&session->arena, &config->env, config->tool_folders);
    config->tool_folders = (StrList){0};
    if (!config->builtins)
        return 0;
    Str links;
    config->linked_tools = find_replaceable_tools(session, config);
    int error = scratch_make_links(&session->scratch, config->linked_tools, &links);
    env_prepend_path(&session->arena, &config->env, (StrList){&links, 1});
    return error;
}

static Tests find_listed(Session *session, Str list)
{
    Tests found = {0};
    StrMap listed = {0};
    while (list.len > 0)
        strmap_insert(&session->arena, &listed, str_take_until(&list, ';'), NULL);
    vec_each (test, &session->catalog.tests)
        if (strmap_find(&listed, (*test)->name) || strmap_find(&listed, (*test)->path))
            vec_push(&session->arena, &found, *test);
    return found;
}

static void expect(Session *session, Str list, Expectation expectation)
{
    Tests listed = find_listed(session, list);
    vec_each (test, &listed)
        (*test)->expectation = expectation;
}

static void mark_unsupported(Session *session)
{
    Tests listed = find_listed(session, session->options->unsupported),
          spared = find_listed(session, session->options->unsupported_not);
    bool *is_spared = NEW_ARRAY(&session->arena, bool, session->catalog.tests.len);
    vec_each (test, &spared)
        is_spared[(*test)->index] = true;
    vec_each (test, &listed) {
        if (is_spared[(*test)->index])
            continue;
        Config *config = NEW(&session->arena, Config);
        *config = *(*test)->config;
        config->unsupported = true;
        /* A Python format is free to ignore that setting. */
        config->format = config->format == FORMAT_PYTHON ? FORMAT_SHELL : config->format;
        (*test)->config = config;
    }
}

int settings_complete(Session *session)
{
    int error = 0;
    find_tools_under_test(session);
    vec_each (config, &session->catalog.configs)
        error = error ? error : complete_config(session, *config);
    mark_unsupported(session);
    expect(session, session->options->xfail, EXPECT_FAILURE);
    expect(session, session->options->xfail_not, EXPECT_SUCCESS);
    return error;
}
