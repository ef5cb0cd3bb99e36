/* Runs cases together, and reads what became of each from the program's JSON. When the program
 * dies or hangs instead, each case is run alone, so that the one at fault takes the blame. */
#include "harness/formats/format.h"

#include "base/file.h"
#include "base/text.h"
#include "harness/report/markup.h"
#include "harness/shell/shell.h"

#include <unistd.h>

/* The second keeps a batch's --gtest_filter within the kernel's limit on one argument. */
enum { MAX_BATCH_CASES = 512, MAX_BATCH_NAME_BYTES = 100000 };

/* One start of the program. */
typedef struct {
    Tests cases;
    Result *results; /* By case; `finished` if the JSON has it. */
    Str output, ending;
    bool succeeded, timed_out, cancelled;
    bool fails_outside_cases; /* As a fixture's TearDownTestSuite may. */
    double seconds;
} Launch;

static Str report_path(Arena *arena, const FormatRun *run, const Worker *worker)
{
    return str_format(arena, "%.*s/gtest-%u.json", STR_ARG(run->scratch->temporary), worker->index);
}

static StrList command_for(Arena *arena, Tests cases)
{
    StrList args = {0}, names = {0};
    vec_each (test, &cases)
        vec_push(arena, &names, (*test)->gtest_case);
    strlist_append(arena, &args, cases.items[0]->program->command);
    vec_push(arena, &args,
             str_concat(arena, STR("--gtest_filter="), str_join(arena, names, STR(":"))));
    return args;
}

static Buf start_log(Arena *arena, Tests cases)
{
    Buf log = buf_new(arena);
    buf_add(&log, STR("Script:\n--\n"));
    StrList words = command_for(arena, cases);
    vec_each (word, &words) {
        text_add_shell_word(&log, *word);
        buf_add_byte(&log, word == vec_last(&words) ? '\n' : ' ');
    }
    buf_add(&log, STR("--\n"));
    return log;
}

/* What the program printed between the lines that start and end a failed case. */
static Str output_of_case(Arena *arena, Str output, Str name)
{
    Str start = str_format(arena, "[ RUN      ] %.*s\n", STR_ARG(name));
    output = str_skip(output, str_find(output, start));
    str_consume(&output, start);
    return str_head(output, str_find(output, str_concat(arena, STR("[  FAILED  ] "), name)));
}

static void read_case(Arena *arena, const Launch *launch, size_t index, const json_t *entry)
{
    Result *result = &launch->results[index];
    Str seconds = markup_json_text(entry, "time"), state = markup_json_text(entry, "result");
    str_consume_suffix(&seconds, STR("s"));
    str_to_double(seconds, &result->seconds);
    const json_t *failures = json_object_get(entry, "failures");
    result->finished = failures || str_is(state, "COMPLETED") || str_is(state, "SKIPPED");
    result->code = str_is(state, "SKIPPED") ? CODE_SKIPPED : CODE_PASS;
    if (!failures)
        return;
    Buf log = start_log(arena, (Tests){&launch->cases.items[index], 1});
    Str printed = output_of_case(arena, launch->output, launch->cases.items[index]->gtest_case);
    buf_add(&log, printed);
    for (size_t i = 0; printed.len == 0 && i < json_array_size(failures); i++)
        buf_printf(&log, "%.*s\n",
                   STR_ARG(markup_json_text(json_array_get(failures, i), "failure")));
    result->code = CODE_FAIL;
    result->log = buf_str(&log);
}

static json_t *load_report(Arena *arena, Str path)
{
    Str text = {0};
    file_read(arena, path, &text);
    unlink(path.ptr);
    /* GoogleTest copies a message's bytes whether or not they are UTF-8. */
    for (Str rest = text; (rest = str_skip(rest, text_find_invalid_utf8(rest))).len > 0;)
        *(char *)rest.ptr = '?';
    return json_loadb(text.ptr, text.len, JSON_ALLOW_NUL, NULL);
}

static void read_report(Arena *arena, Str path, Launch *launch)
{
    StrMap places = {0};
    for (size_t i = 0; i < launch->cases.len; i++)
        strmap_insert(arena, &places, launch->cases.items[i]->gtest_case, NULL)->number = i;
    json_t *report = load_report(arena, path), *fixture, *entry;
    size_t i, j;
    json_array_foreach(json_object_get(report, "testsuites"), i, fixture)
    {
        json_array_foreach(json_object_get(fixture, "testsuite"), j, entry)
        {
            const StrEntry *place = strmap_find(
                &places, str_format(arena, "%.*s.%.*s", STR_ARG(markup_json_text(fixture, "name")),
                                    STR_ARG(markup_json_text(entry, "name"))));
            if (place)
                read_case(arena, launch, place->number, entry);
            else if (json_object_get(entry, "failures"))
                launch->fails_outside_cases = true;
        }
    }
    json_decref(report);
}

/* `grace` is added to the timeout, in seconds. */
static Launch launch_cases(const FormatRun *run, Worker *worker, Tests cases, double grace)
{
    Arena *arena = &worker->arena;
    const Test *first = cases.items[0];
    Launch launch = {cases, NEW_ARRAY(arena, Result, cases.len)};
    for (size_t i = 0; i < cases.len; i++)
        launch.results[i] = format_start_result(worker, cases.items[i]);
    Str report = report_path(arena, run, worker);
    Env env = env_copy(arena, &first->config->env);
    env_set(arena, &env, STR("GTEST_OUTPUT"), str_concat(arena, STR("json:"), report));
    env_set(arena, &env, STR("GTEST_SHUFFLE"), run->shuffles ? STR("1") : STR("0"));
    ShellResult shell;
    launch.timed_out = shell_run_program(arena, worker,
                                         (ProgramJob){command_for(arena, cases), &env,
                                                      cases.len == 1 ? first->name : first->file,
                                                      first->config->timeout + grace},
                                         &shell);
    launch.seconds = worker_pool_now(worker->pool) - launch.results[0].started;
    launch.cancelled = shell.outcome == SHELL_CANCELLED && !launch.timed_out;
    launch.succeeded = shell.outcome == SHELL_PASSED && !launch.timed_out;
    launch.output = shell.commands.len ? shell.commands.items[0].out : (Str){0};
    Buf ending = buf_new(arena);
    shell_add_log(&ending, &shell);
    launch.ending = buf_str(&ending);
    /* Older releases leave a fixture's own failure out of the JSON. */
    launch.fails_outside_cases =
        !launch.succeeded &&
        str_contains(launch.output, STR(": SetUpTestSuite or TearDownTestSuite\n"));
    read_report(arena, report, &launch);
    return launch;
}

/* Whether the JSON has every case, and accounts for the way the program ended. */
static bool is_accounted_for(const Launch *launch)
{
    bool has_failure = false;
    for (size_t i = 0; i < launch->cases.len; i++) {
        if (!launch->results[i].finished)
            return false;
        has_failure |= launch->results[i].code == CODE_FAIL;
    }
    return !launch->timed_out && !launch->fails_outside_cases && (launch->succeeded || has_failure);
}

static void blame(Arena *arena, const Launch *launch, const char *reason, Result *result)
{
    Buf log = start_log(arena, launch->cases);
    buf_printf(&log, "%s\n", reason);
    buf_add(&log, launch->ending);
    result->code = launch->timed_out ? CODE_TIMEOUT : CODE_FAIL;
    result->log = buf_str(&log);
}

/* The case that the program started last. */
static size_t suspect(Arena *arena, const Launch *launch)
{
    size_t found = 0, latest = 0;
    for (size_t i = 0; i < launch->cases.len; i++) {
        size_t at =
            str_find(launch->output, str_format(arena, "[ RUN      ] %.*s\n",
                                                STR_ARG(launch->cases.items[i]->gtest_case)));
        if (at != STR_NOT_FOUND && at >= latest) {
            found = i;
            latest = at;
        }
    }
    return found;
}

static void blame_batch(Arena *arena, const Launch *together, Result *results)
{
    Result *result = &results[suspect(arena, together)];
    blame(arena, together,
          "The program fails when these cases run together, though not with each alone.", result);
    result->finished = true;
}

/* The timeout is each case's own, so it is no fault that their times add up to it. Given the time
 * that they took alone, though, they must end. */
static void retry_together(const FormatRun *run, Worker *worker, const Launch *first,
                           double seconds_alone)
{
    Launch again = launch_cases(run, worker, first->cases, seconds_alone);
    if (!again.cancelled && !is_accounted_for(&again))
        blame_batch(&worker->arena, &again, first->results);
    for (size_t i = 0; i < first->cases.len; i++) {
        Result *result = &first->results[i];
        if (code_is_failure(result->code))
            continue;
        if (again.cancelled || again.results[i].code == CODE_FAIL)
            *result = again.results[i];
    }
}

/* Replaces the results of `together` by those of each case alone. */
static void run_apart(const FormatRun *run, Worker *worker, const Launch *together)
{
    Arena *arena = &worker->arena;
    bool is_explained = false;
    double seconds = 0;
    for (size_t i = 0; i < together->cases.len; i++) {
        Launch alone = together->cases.len == 1
                           ? *together
                           : launch_cases(run, worker, (Tests){&together->cases.items[i], 1}, 0);
        Result *result = &together->results[i];
        *result = alone.results[0];
        if (!alone.cancelled && !is_accounted_for(&alone)) {
            blame(arena, &alone,
                  alone.timed_out ? "The case reached its timeout."
                                  : "The program did not end as its report says.",
                  result);
            result->seconds = alone.seconds;
            is_explained = true;
        }
        result->finished = !alone.cancelled;
        seconds += alone.seconds;
    }
    if (is_explained)
        return;
    if (together->timed_out)
        retry_together(run, worker, together, seconds);
    else
        blame_batch(arena, together, together->results);
}

static void record_case(const FormatRun *run, Worker *worker, const Test *test, Result result)
{
    if (test_expects_failure(test, false))
        result.code = code_when_expected_to_fail(result.code);
    run->record(run->sink, worker, test, result);
}

/* Returns false if the case has to be run to be decided. */
static bool decide_without_running(const FormatRun *run, Worker *worker, const Test *test)
{
    Result result = format_start_result(worker, test);
    if (test->config->unsupported) {
        result.code = CODE_UNSUPPORTED;
        result.log = STR("Test is unsupported");
    } else if (test->program->listing_problem.len > 0) {
        result.code = CODE_FAIL;
        result.log = test->program->listing_problem;
    } else if (run->exec.exclude_xfail && test_expects_failure(test, false)) {
        result.code = CODE_EXCLUDED;
    } else if (run->exec.no_execute) {
        result.code = CODE_PASS;
    } else {
        return false;
    }
    record_case(run, worker, test, result);
    return true;
}

static bool run_cases(const FormatRun *run, Worker *worker, Tests cases)
{
    Tests to_run = {0};
    vec_each (test, &cases)
        if (!decide_without_running(run, worker, *test))
            vec_push(&worker->arena, &to_run, *test);
    if (to_run.len == 0)
        return true;
    Launch launch = launch_cases(run, worker, to_run, 0);
    if (launch.cancelled)
        return true;
    if (is_accounted_for(&launch))
        for (size_t i = 1; i < to_run.len; i++)
            launch.results[i].started =
                launch.results[i - 1].started + launch.results[i - 1].seconds;
    else
        run_apart(run, worker, &launch);
    for (size_t i = 0; i < to_run.len; i++)
        if (launch.results[i].finished)
            record_case(run, worker, to_run.items[i], launch.results[i]);
    return true;
}

static size_t batch_size(const FormatRun *run, Tests rest, size_t total)
{
    size_t share = MIN_OF((total + run->workers - 1) / run->workers, MAX_BATCH_CASES);
    size_t most = run->splits_programs ? MIN_OF(share, rest.len) : rest.len, count = 0;
    for (size_t bytes = 0; count < most && bytes <= MAX_BATCH_NAME_BYTES; count++)
        bytes += rest.items[count]->gtest_case.len + 1;
    return count;
}

const Format googletest_format = {batch_size, run_cases};
