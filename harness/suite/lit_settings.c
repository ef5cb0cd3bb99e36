/* Turns the records that lit_bridge.py writes for `discover` into suites, settings and tests. A
 * record speaks of the suite or the settings that were begun last. */
#include "harness/suite/lit_bridge.h"

#include "harness/suite/gtest_list.h"

typedef struct {
    const BridgeCall *call;
    Catalog *catalog;
    Str rest;
    Suite *suite;
    Config *config;
    VEC(Config *) configs; /* The suite's, in the reply's order. */
    StrList *handed_back;
    bool is_broken;
} Reader;

static Str take(Reader *r)
{
    return bridge_take(&r->rest);
}

static uint32_t take_number(Reader *r)
{
    uint32_t number = 0;
    r->is_broken |= !str_to_u32(take(r), &number);
    return number;
}

/* Suites are known by their roots, as an earlier call may have listed one already. */
static void read_suite(Reader *r)
{
    Str name = take(r), source_root = take(r), exec_root = take(r), expected_root = take(r);
    Str home = take(r);
    r->configs.len = 0;
    vec_each (each, &r->catalog->suites) {
        r->suite = *each;
        if (str_eq(r->suite->name, name) && str_eq(r->suite->source_root, source_root) &&
            str_eq(r->suite->lit_exec_root, exec_root))
            return;
    }
    Config *unused;
    r->suite = catalog_add_suite(r->call->arena, r->catalog, &unused);
    *r->suite = (Suite){name,
                        source_root,
                        exec_root,
                        expected_root,
                        NULL,
                        r->suite->index,
                        .lit_exec_root = exec_root,
                        .home = home};
}

static void read_config(Reader *r)
{
    Config *config = r->config =
        catalog_add_config(r->call->arena, r->catalog, &(Config){.suite = r->suite});
    vec_push(r->call->arena, &r->configs, config);
    if (!r->suite->config)
        r->suite->config = config;
    config->is_lits = true;
    config->format = (TestFormat)take_number(r);
    config->uses_bash = take_number(r);
    config->pipefail = take_number(r);
    config->builtins = take_number(r);
    config->unsupported = take_number(r);
    config->cache = take_number(r);
    config->retries = take_number(r);
    r->is_broken |= !str_to_double(take(r), &config->timeout);
    config->recursion_limit = (int64_t)take_number(r) - 1;
    bool is_warm = take_number(r);
    Str tools = take(r);
    config->warm = is_warm ? tools : (Str){0};
}

static void read_substitution(Reader *r)
{
    Str pattern = take(r), value = take(r);
    Arena *arena = r->call->arena;
    vec_push(arena, &r->config->substitutions,
             substitution_new(arena, &r->catalog->regexes, pattern, value, take_number(r)));
}

static void read_test(Reader *r)
{
    Arena *arena = r->call->arena;
    uint32_t number = take_number(r);
    r->is_broken |= number >= r->configs.len;
    if (r->is_broken)
        return;
    const Config *config = r->configs.items[number];
    GtestProgram found = {.path = take(r)};
    found.file = take(r);
    Str group = take(r);
    uint32_t limit = take_number(r);
    found.group = limit ? catalog_group(arena, r->catalog, group, limit) : NULL;
    for (uint32_t words = take_number(r); words > 0; words--)
        vec_push(arena, &found.command, take(r));
    if (config->format == FORMAT_GOOGLETEST) {
        gtest_list(r->call, r->catalog, config, found);
        return;
    }
    Test *test = catalog_add_test(arena, r->catalog, config, found.path, found.file);
    if (test)
        test->group = found.group;
}

static bool read_setting(Reader *r, Str kind)
{
    Arena *arena = r->call->arena;
    if (str_is(kind, "feature"))
        strmap_insert(arena, &r->config->features, take(r), NULL);
    else if (str_is(kind, "limit"))
        vec_push(arena, &r->config->limit_to_features, take(r));
    else if (str_is(kind, "preamble"))
        vec_push(arena, &r->config->preamble, take(r));
    else if (str_is(kind, "variable"))
        vec_push(arena, &r->config->env.entries, take(r));
    else if (str_is(kind, "substitution"))
        read_substitution(r);
    else
        return false;
    return true;
}

static bool read_record(Reader *r, Str kind)
{
    Arena *arena = r->call->arena;
    if (str_is(kind, "test"))
        read_test(r);
    else if (str_is(kind, "suite"))
        read_suite(r);
    else if (str_is(kind, "config") && r->suite)
        read_config(r);
    else if (str_is(kind, "native"))
        vec_push(arena, r->handed_back, take(r));
    else if (str_is(kind, "file"))
        vec_push(arena, &r->catalog->config_files, take(r));
    else if (str_is(kind, "umask"))
        service_share_settings(&r->call->bridge->python, take_number(r));
    else if (str_is(kind, "folder"))
        vec_push(arena, &r->catalog->folders, take(r));
    else
        return r->config && read_setting(r, kind);
    return true;
}

static size_t gather(void *reply, Str text)
{
    buf_add(reply, text);
    return text.len;
}

bool bridge_discover(const BridgeCall *call, StrList inputs, Catalog *catalog, StrList *handed_back)
{
    Buf request = buf_new(call->arena), reply = buf_new(call->arena);
    vec_each (input, &inputs)
        bridge_ask(&request, "input", *input);
    if (!bridge_call(call, "discover", &request, gather, &reply))
        return false;
    Reader r = {call, catalog, buf_str(&reply), .handed_back = handed_back};
    while (r.rest.len > 0 && !r.is_broken) {
        Str kind = take(&r);
        if (str_is(kind, "end"))
            return true;
        r.is_broken |= !read_record(&r, kind);
    }
    return diag_fail(call->diag, "a lit configuration ended Python before the tests were listed");
}
