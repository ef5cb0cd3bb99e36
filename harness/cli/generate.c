/* relit generate: writes the tests' checks on every processor, and says what became of each. */
#include "harness/generate/generate.h"

#include "base/machine.h"
#include "base/text.h"
#include "harness/cli/commands.h"
#include "harness/cli/discover_flags.h"
#include "harness/run/select.h"
#include "harness/run/session.h"

#include <unistd.h>

typedef struct {
    GenerateOutcome outcome;
    Str remarks;
    bool is_done;
} Generated;

typedef struct {
    Session *session;
    Tests tests;
    Generated *results; /* For each of `tests`. */
    bool takes_grouped; /* Tests whose parallelism is limited go one at a time, after the rest. */
    atomic_size_t next;
} GenerateRun;

static const struct {
    const char *heading, *tally;
} words[GENERATE_OUTCOME_COUNT] = {
    [GENERATE_WRITTEN] = {"GENERATED", "written"},
    [GENERATE_UNCHANGED] = {NULL, "unchanged"},
    [GENERATE_SKIPPED] = {"SKIPPED", "unsupported or expected to fail"},
    [GENERATE_INCOMPLETE] = {"GENERATED IN PART", "incomplete"},
    [GENERATE_REFUSED] = {"NOT GENERATED", "refused"},
};

static void generate_tests(Worker *worker, void *context)
{
    GenerateRun *run = context;
    for (size_t i; !worker_pool_is_stopping(worker->pool) && (i = run->next++) < run->tests.len;) {
        const Test *test = run->tests.items[i];
        if ((test->group != NULL) != run->takes_grouped)
            continue;
        Rerun rerun;
        Buf remarks = buf_new(&worker->kept);
        rerun_open(&rerun, worker, (ExecOptions){0}, &run->session->scratch);
        GenerateOutcome outcome = generate_test(&rerun, test, &remarks);
        run->results[i] = (Generated){outcome, buf_str(&remarks), true};
        rerun_close(&rerun);
        arena_reset(&worker->arena);
    }
}

static int print_results(Arena *arena, const GenerateRun *run, Diag *diag)
{
    Buf out = buf_new(arena);
    size_t counts[GENERATE_OUTCOME_COUNT] = {0};
    for (size_t i = 0; i < run->tests.len; i++) {
        const Generated *result = &run->results[i];
        counts[result->outcome] += result->is_done;
        if (!result->is_done || !words[result->outcome].heading)
            continue;
        buf_printf(&out, "%s: ", words[result->outcome].heading);
        text_add_one_line(&out, run->tests.items[i]->name);
        buf_add_byte(&out, '\n');
        for (Str rest = result->remarks; rest.len > 0;) {
            Str line = str_take_line(&rest);
            buf_printf(&out, "  %.*s\n", STR_ARG(line));
        }
    }
    buf_printf(&out, "%zu test%s", run->tests.len, run->tests.len == 1 ? "" : "s");
    for (size_t outcome = 0; outcome < GENERATE_OUTCOME_COUNT; outcome++)
        if (counts[outcome] > 0)
            buf_printf(&out, ", %zu %s", counts[outcome], words[outcome].tally);
    buf_add_byte(&out, '\n');
    int error = file_write_all(STDOUT_FILENO, buf_str(&out));
    if (error && error != EPIPE)
        diag_fail(diag, "cannot print the results: %s", file_error(error));
    return counts[GENERATE_INCOMPLETE] + counts[GENERATE_REFUSED] > 0 ? EXIT_TESTS_FAILED : 0;
}

static int generate_session(Arena *arena, Session *session, Diag *diag)
{
    GenerateRun run = {session};
    vec_each (test, &session->catalog.tests)
        if ((*test)->config->format == FORMAT_SHELL)
            vec_push(arena, &run.tests, *test);
    select_order(&run.tests, ORDER_LEXICAL);
    run.results = NEW_ARRAY(arena, Generated, run.tests.len);
    if (!session_claim_scratch(session, run.tests, diag))
        return EXIT_TROUBLE;
    bool is_whole = session_run_task(session, MIN_OF(machine_processors(), run.tests.len),
                                     generate_tests, &run, diag);
    run.next = 0;
    run.takes_grouped = true;
    is_whole = is_whole && session_run_task(session, 1, generate_tests, &run, diag);
    int status = print_results(arena, &run, diag);
    if (session->pool.signal)
        return EXIT_SIGNAL_BASE + session->pool.signal;
    return is_whole && diag->errors == 0 ? status : EXIT_TROUBLE;
}

static int generate_main(Arena *arena, StrList args)
{
    DiscoverOptions options = DISCOVER_DEFAULTS;
    ParsedOptions parsed = {0};
    int status;
    if (!options_parse_main(arena, &generate_command, args, &options, &parsed, &status))
        return status;
    Diag diag = diag_new(arena);
    bool has_paths = parsed.operands.len > 0 ||
                     diag_fail(&diag, "name the tests whose checks are to be written anew");
    if (!has_paths || !discover_flags_finish(arena, parsed.operands, &options, &diag)) {
        diag_flush(&diag);
        return EXIT_TROUBLE;
    }
    process_ignore_write_signals();
    Session session;
    status = session_open(&session, &options, (Listeners){0});
    if (status == 0)
        status = generate_session(arena, &session, &diag);
    diag_flush(&diag);
    session_close(&session);
    return status;
}

const CommandSpec generate_command = {
    .name = "relit generate",
    .operands = "PATH...",
    .summary = "Write the CHECK lines of tests from what their tools print",
    .description = "Replaces the checks of each test, and marks it so that --update writes them "
                   "anew. A file is changed only if its test then passes.\n"
                   "The exit status is 0 if every test that can run here has its checks, 1 if one "
                   "has not, and 2 for a problem with the flags or the configuration.",
    .style = STYLE_GNU,
    .groups = (const OptionGroup[]){{"Finding tests", discover_flags}, {0}},
    .run = generate_main,
};
