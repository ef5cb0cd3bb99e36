/* relit lint: reads the tests on every processor, and prints the findings in the tests' order. */
#include "harness/lint/lint.h"

#include "base/machine.h"
#include "harness/cli/commands.h"
#include "harness/cli/discover_flags.h"
#include "harness/run/select.h"
#include "harness/run/session.h"

#include <errno.h>
#include <unistd.h>

typedef struct {
    Str text;
    size_t count;
} Findings;

typedef struct {
    Session *session;
    Tests tests;
    Findings *findings; /* For each of `tests`. */
    atomic_size_t next;
} LintRun;

static void lint_tests(Worker *worker, void *context)
{
    LintRun *lint = context;
    for (size_t i;
         !worker_pool_is_stopping(worker->pool) && (i = lint->next++) < lint->tests.len;) {
        Diag diag = diag_new(&worker->arena);
        size_t count =
            lint_test(&worker->arena, &lint->session->tests_by_file, lint->tests.items[i], &diag);
        lint->findings[i] = (Findings){str_copy(&worker->kept, buf_str(&diag.text)), count};
        arena_reset(&worker->arena);
    }
}

static int print_findings(Arena *arena, const LintRun *lint, Diag *diag)
{
    Buf out = buf_new(arena);
    size_t count = 0, faulty = 0;
    for (size_t i = 0; i < lint->tests.len; i++) {
        buf_add(&out, lint->findings[i].text);
        count += lint->findings[i].count;
        faulty += lint->findings[i].count > 0;
    }
    if (count > 0)
        buf_printf(&out, "\n%zu finding%s in %zu of ", count, count == 1 ? "" : "s", faulty);
    else
        buf_add(&out, STR("No findings in "));
    buf_printf(&out, "%zu test%s\n", lint->tests.len, lint->tests.len == 1 ? "" : "s");
    int error = file_write_all(STDOUT_FILENO, buf_str(&out));
    if (error && error != EPIPE)
        diag_fail(diag, "cannot print the results: %s", file_error(error));
    return diag->errors > 0 ? EXIT_TROUBLE : count > 0 ? EXIT_TESTS_FAILED : 0;
}

static int lint_session(Arena *arena, Session *session, Diag *diag)
{
    LintRun lint = {session};
    vec_each (test, &session->catalog.tests)
        if ((*test)->config->format == FORMAT_SHELL)
            vec_push(arena, &lint.tests, *test);
    select_order(&lint.tests, ORDER_LEXICAL);
    lint.findings = NEW_ARRAY(arena, Findings, lint.tests.len);
    if (session_run_task(session, MIN_OF(machine_processors(), lint.tests.len), lint_tests, &lint,
                         diag))
        return print_findings(arena, &lint, diag);
    return session->pool.signal ? EXIT_SIGNAL_BASE + session->pool.signal : EXIT_TROUBLE;
}

static int lint_main(Arena *arena, StrList args)
{
    DiscoverOptions options = DISCOVER_DEFAULTS;
    ParsedOptions parsed = {0};
    int status;
    if (!options_parse_main(arena, &lint_command, args, &options, &parsed, &status))
        return status;
    Diag diag = diag_new(arena);
    if (!discover_flags_finish(arena, parsed.operands, &options, &diag)) {
        diag_flush(&diag);
        return EXIT_TROUBLE;
    }
    Session session;
    status = session_open(&session, &options, (Listeners){0});
    if (status == 0)
        status = lint_session(arena, &session, &diag);
    diag_flush(&diag);
    session_close(&session);
    return status;
}

const CommandSpec lint_command = {
    .name = "relit lint",
    .operands = "PATH...",
    .summary = "Find checks that check nothing",
    .description = "Reads the tests without running them, and prints each finding with its place "
                   "and a fix. A line with 'relit-allow: RULE' turns a rule off for its test.\n"
                   "The exit status is 0 if there is no finding, 1 if there is one, and 2 for a "
                   "problem with the flags or the configuration.",
    .style = STYLE_GNU,
    .groups = (const OptionGroup[]){{"Finding tests", discover_flags}, {0}},
    .run = lint_main,
};
