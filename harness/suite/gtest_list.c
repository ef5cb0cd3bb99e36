#include "harness/suite/gtest_list.h"

#include "base/path.h"
#include "harness/shell/shell.h"

enum { MAX_LISTING_BYTES = 256 << 20 };

static void add_case(Arena *arena, Catalog *catalog, const Config *config,
                     const GtestProgram *program, Str fixture, Str name)
{
    Str path = path_join(arena, path_join(arena, program->path, fixture), name);
    Test *test = catalog_add_test(arena, catalog, config, path, program->file);
    if (!test)
        return;
    test->program = program;
    test->group = program->group;
    test->gtest_case = str_format(arena, "%.*s.%.*s", STR_ARG(fixture), STR_ARG(name));
}

static bool is_disabled(Str name)
{
    return str_starts_with(name, STR("DISABLED_")) || str_contains(name, STR("/DISABLED_"));
}

/* A listing has "Fixture." lines, each followed by indented names. Either may end in a comment. */
static void add_cases(Arena *arena, Catalog *catalog, const Config *config,
                      const GtestProgram *program, Str listing)
{
    for (Str fixture = {0}; listing.len > 0;) {
        Str line = str_take_line(&listing);
        bool is_case = str_consume(&line, STR("  "));
        line = str_head(line, str_find(line, STR("  #")));
        if (!is_case)
            fixture = str_consume_suffix(&line, STR(".")) ? line : fixture;
        else if (fixture.len > 0 && line.len > 0 && !is_disabled(fixture) && !is_disabled(line))
            add_case(arena, catalog, config, program, fixture, line);
    }
}

void gtest_list(Arena *arena, Worker *worker, Catalog *catalog, const Config *config,
                GtestProgram program, double timeout)
{
    Arena *scratch = &worker->arena;
    StrList args = {0};
    strlist_append(scratch, &args, program.command);
    vec_push(scratch, &args, STR("--gtest_list_tests"));
    ShellResult result;
    shell_run_program(scratch, worker,
                      (ProgramJob){args, &config->env, program.file, timeout, MAX_LISTING_BYTES},
                      &result);

    GtestProgram *kept = NEW(arena, GtestProgram);
    *kept = program;
    if (result.outcome == SHELL_PASSED) {
        add_cases(arena, catalog, config, kept, result.commands.items[0].out);
    } else {
        Buf log = buf_new(arena);
        shell_add_log(&log, &result);
        kept->listing_problem = buf_str(&log);
        add_case(arena, catalog, config, kept, (Str){0},
                 STR("failed_to_discover_tests_from_gtest"));
    }
    arena_reset(scratch);
}
