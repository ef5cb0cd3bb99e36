#include "harness/suite/gtest_list.h"

#include "base/path.h"
#include "harness/shell/shell.h"
#include "harness/suite/gtest_report.h"

typedef struct {
    Arena *arena, *scratch;
    Catalog *catalog;
    const Config *config;
    const GtestProgram *program;
    StrMap full_names, paths; /* Those that are taken. */
} Lister;

static void add_test(Lister *l, Str inside, Str full_name)
{
    Str path = str_format(l->scratch, "%.*s/%.*s", STR_ARG(l->program->path), STR_ARG(inside));
    /* Names may hold slashes, so two cases can come to one path. */
    size_t earlier = strmap_insert(l->scratch, &l->paths, path, NULL)->number++;
    if (earlier > 0)
        path = str_format(l->scratch, "%s (%zu)", path.ptr, earlier + 1);
    Test *test = catalog_add_test(l->arena, l->catalog, l->config, path, l->program->file);
    if (!test)
        return;
    test->program = l->program;
    test->group = l->program->group;
    test->gtest_case = str_copy(l->arena, full_name);
}

static bool is_disabled(Str name)
{
    return str_starts_with(name, STR("DISABLED_")) || str_contains(name, STR("/DISABLED_"));
}

/* No filter can part cases that have one full name, so they are one test. */
static void add_cases(Lister *l, GtestCases cases)
{
    vec_each (each, &cases) {
        bool is_new;
        strmap_insert(l->scratch, &l->full_names, each->full_name, &is_new);
        if (is_new && !is_disabled(each->fixture) && !is_disabled(each->name))
            add_test(
                l, str_format(l->scratch, "%.*s/%.*s", STR_ARG(each->fixture), STR_ARG(each->name)),
                each->full_name);
    }
}

/* Before release 1.8.1, and in scripts that act like GoogleTest, a listing is only printed:
 * "Fixture." lines, each followed by indented names. Either may end in a comment. */
static GtestCases read_printed_listing(Arena *arena, Str listing)
{
    GtestCases cases = {0};
    for (Str fixture = {0}; listing.len > 0;) {
        Str line = str_take_line(&listing);
        bool is_case = str_consume(&line, STR("  "));
        line = str_head(line, str_find(line, STR("  #")));
        if (!is_case)
            fixture = str_consume_suffix(&line, STR(".")) ? line : fixture;
        else if (fixture.len > 0 && line.len > 0)
            vec_push(arena, &cases,
                     (GtestCase){fixture, line,
                                 str_format(arena, "%.*s.%.*s", STR_ARG(fixture), STR_ARG(line))});
    }
    return cases;
}

void gtest_list(const BridgeCall *call, Catalog *catalog, const Config *config,
                GtestProgram program)
{
    enum { MAX_LISTING_BYTES = 256 << 20 };
    Arena *scratch = &call->worker->arena;
    StrList args = {0};
    strlist_append(scratch, &args, program.command);
    vec_push(scratch, &args, STR("--gtest_list_tests"));
    Str report = path_join(scratch, call->bridge->temporary, STR("gtest-list.json"));
    Env env = env_copy(scratch, &config->env);
    env_set(scratch, &env, STR("GTEST_OUTPUT"), str_concat(scratch, STR("json:"), report));
    ShellResult result;
    shell_run_program(scratch, call->worker,
                      (ProgramJob){args, &env, program.file,
                                   discover_timeout(call->bridge->options, config),
                                   MAX_LISTING_BYTES},
                      &result);

    GtestProgram *kept = NEW(call->arena, GtestProgram);
    *kept = program;
    Lister lister = {call->arena, scratch, catalog, config, kept};
    GtestCases cases;
    bool has_report = gtest_report_take(scratch, report, &cases);
    if (result.outcome == SHELL_PASSED) {
        add_cases(&lister,
                  has_report ? cases : read_printed_listing(scratch, result.commands.items[0].out));
    } else {
        Buf log = buf_new(call->arena);
        shell_add_log(&log, &result);
        kept->listing_problem = buf_str(&log);
        add_test(&lister, STR("failed_to_discover_tests_from_gtest"), (Str){0});
    }
    arena_reset(scratch);
}
