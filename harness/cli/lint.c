/* relit lint: reads the tests on every processor, and prints the findings in the tests' order. */
#include "harness/lint/lint.h"

#include "harness/cli/commands.h"
#include "harness/cli/discover_flags.h"

typedef struct {
    Str text;
    size_t count;
} Findings;

typedef struct {
    Session *session;
    Tests tests;
    Findings *findings; /* For each of `tests`. */
    atomic_size_t next;
} Sweep;

static void lint_tests(Worker *worker, void *context)
{
    Sweep *sweep = context;
    for (size_t i; !crew_is_stopping(worker->crew) && (i = sweep->next++) < sweep->tests.len;) {
        Diag diag = diag_new(&worker->arena);
        size_t count =
            lint_test(&worker->arena, &sweep->session->mentions, sweep->tests.items[i], &diag);
        sweep->findings[i] = (Findings){str_copy(&worker->kept, buf_str(&diag.text)), count};
        arena_reset(&worker->arena);
    }
}

static int print_findings(Arena *arena, const Sweep *sweep)
{
    Buf out = buf_new(arena);
    size_t count = 0, faulty = 0;
    for (size_t i = 0; i < sweep->tests.len; i++) {
        buf_add(&out, sweep->findings[i].text);
        count += sweep->findings[i].count;
        faulty += sweep->findings[i].count > 0;
    }
    if (count > 0)
        buf_printf(&out, "\n%zu finding%s in %zu of ", count, count == 1 ? "" : "s", faulty);
    else
        buf_add(&out, STR("No findings in "));
    buf_printf(&out, "%zu test%s\n", sweep->tests.len, sweep->tests.len == 1 ? "" : "s");
    Diag diag = diag_new(arena);
    display_print(&sweep->session->display, buf_str(&out));
    bool is_written = display_check_output(&sweep->session->display, &diag);
    diag_flush(&diag);
    return !is_written ? EXIT_TROUBLE : count > 0 ? EXIT_TESTS_FAILED : 0;
}

static int lint_session(Arena *arena, Session *session)
{
    Sweep sweep = {session};
    vec_each (test, &session->catalog.tests)
        if ((*test)->config->format == FORMAT_SHELL)
            vec_push(arena, &sweep.tests, *test);
    select_order(&sweep.tests, ORDER_LEXICAL);
    sweep.findings = NEW_ARRAY(arena, Findings, sweep.tests.len);
    Crew *crew = &session->crew;
    crew_run(crew,
             (uint32_t)MIN_OF(MIN_OF(session->options->workers, CREW_MAX_WORKERS), sweep.tests.len),
             lint_tests, &sweep);
    if (crew->signal)
        return EXIT_SIGNAL_BASE + crew->signal;
    if (!crew->trouble)
        return print_findings(arena, &sweep);
    Diag diag = diag_new(arena);
    diag_fail(&diag, "cannot start a worker: %s", file_error(crew->trouble));
    diag_flush(&diag);
    return EXIT_TROUBLE;
}

static int lint_main(Arena *arena, StrList args)
{
    RunOptions options = run_options_default();
    ParsedOptions parsed = {0};
    int status;
    if (!options_parse_main(arena, &lint_command, args, &options.discover, &parsed, &status))
        return status;
    Diag diag = diag_new(arena);
    if (!discover_flags_finish(arena, parsed.operands, &options.discover, &diag)) {
        diag_flush(&diag);
        return EXIT_TROUBLE;
    }
    Session session;
    status = session_open(&session, &options);
    if (status == 0)
        status = lint_session(arena, &session);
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
