/* Runs cases together, and reads what became of each from the program's JSON. When the program
 * dies or hangs instead, each case is run alone, so that the one at fault takes the blame. */
#include "harness/formats/format.h"

#include "base/path.h"
#include "base/text.h"
#include "harness/os/machine_fault.h"
#include "harness/shell/shell.h"
#include "harness/suite/gtest_report.h"

/* The second keeps a batch's --gtest_filter within the kernel's limit on one argument. */
enum { MAX_BATCH_CASES = 512, MAX_BATCH_NAME_BYTES = 100000 };

/* One start of the program. */
typedef struct {
    Tests cases;
    Result *results; /* By case; `finished` if the JSON has it. */
    Str output, ending;
    bool succeeded, timed_out, cancelled;
    bool met_machine_fault;
    bool fails_outside_cases; /* As a fixture's TearDownTestSuite may. */
    bool other_case_fails;    /* One that a wildcard of the filter took in. */
    double seconds;
} Launch;

static Str report_path(Arena *arena, const FormatRun *run, const Worker *worker)
{
    return str_format(arena, "%.*s/gtest-%u.json", STR_ARG(run->scratch->temporary), worker->index);
}

/* A filter has no escapes, so each of its signs becomes the wildcard for one byte. */
static Str filter_for(Arena *arena, Str name)
{
    Buf filter = buf_new(arena);
    for (size_t i = 0; i < name.len; i++)
        buf_add_byte(&filter, (char)(char_is_in(name.ptr[i], ":-*") ? '?' : name.ptr[i]));
    return buf_str(&filter);
}

static StrList command_for(Arena *arena, Tests cases)
{
    StrList args = {0}, names = {0};
    vec_each (test, &cases)
        vec_push(arena, &names, filter_for(arena, (*test)->gtest_case));
    strlist_append(arena, &args, cases.items[0]->program->command);
    vec_push(arena, &args,
             str_concat(arena, STR("--gtest_filter="), str_join(arena, names, STR(":"))));
    return args;
}

static void add_command_line(Buf *out, Tests cases)
{
    StrList words = command_for(out->arena, cases);
    vec_each (word, &words) {
        text_add_shell_word(out, *word);
        buf_add_byte(out, word == vec_last(&words) ? '\n' : ' ');
    }
}

static Buf start_log(Arena *arena, Tests cases)
{
    Buf log = buf_new(arena);
    buf_add(&log, STR("Script:\n--\n"));
    add_command_line(&log, cases);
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

static const Explanation *explain_failures(Arena *kept, Arena *scratch, Tests alone,
                                           StrList failures)
{
    enum { MAX_BYTES = 2048 };
    Str message = failures.items[0], place = str_take_line(&message),
        text = str_join(scratch, failures, STR("\n"));
    Explanation *explanation = NEW(kept, Explanation);
    size_t colon = str_find_last_byte(place, ':');
    uint32_t line;
    if (colon != STR_NOT_FOUND && path_is_absolute(place) &&
        str_to_u32(str_skip(place, colon + 1), &line)) {
        explanation->file = str_copy(kept, str_head(place, colon));
        explanation->line = line;
    }
    Str headline = str_take_line(&message);
    explanation->headline = str_copy(
        kept,
        str_head(str_is(headline, "Failed") && message.len > 0 ? str_take_line(&message) : headline,
                 MAX_BYTES));
    Buf plain = buf_new(scratch);
    for (text = str_head(text, MAX_BYTES); text.len > 0; buf_add_byte(&plain, '\n')) {
        buf_add(&plain, STR("  "));
        text_add_visible(&plain, str_take_line(&text));
    }
    Buf command = buf_new(scratch);
    add_command_line(&command, alone);
    buf_add(&plain, STR("  reproduce: "));
    text_add_visible(&plain, buf_str(&command));
    explanation->plain = explanation->coloured = str_copy(kept, buf_str(&plain));
    return explanation;
}

/* Of cases that share a name, a failure stands, and else a pass. */
static void read_case(Worker *worker, const Launch *launch, size_t index, const GtestCase *entry)
{
    Arena *arena = &worker->arena;
    Result *result = &launch->results[index];
    bool adds_nothing =
        result->finished &&
        (result->code == CODE_FAIL || (entry->failures.len == 0 && result->code == CODE_PASS));
    result->seconds += entry->seconds;
    if (adds_nothing)
        return;
    result->finished = entry->is_decided;
    result->code = entry->failures.len > 0 ? CODE_FAIL
                   : entry->is_skipped     ? CODE_SKIPPED
                                           : CODE_PASS;
    if (entry->failures.len == 0)
        return;
    Tests alone = {&launch->cases.items[index], 1};
    Buf log = start_log(arena, alone);
    Str printed = output_of_case(arena, launch->output, entry->full_name);
    buf_add(&log, printed);
    for (size_t i = 0; printed.len == 0 && i < entry->failures.len; i++)
        buf_printf(&log, "%.*s\n", STR_ARG(entry->failures.items[i]));
    result->log = buf_str(&log);
    result->explanation = explain_failures(&worker->kept, arena, alone, entry->failures);
}

static void read_report(Worker *worker, Str path, Launch *launch)
{
    Arena *arena = &worker->arena;
    StrMap places = {0};
    for (size_t i = 0; i < launch->cases.len; i++)
        strmap_insert(arena, &places, launch->cases.items[i]->gtest_case, NULL)->number = i;
    GtestCases entries;
    gtest_report_take(arena, path, &entries);
    vec_each (entry, &entries) {
        const StrEntry *place = strmap_find(&places, entry->full_name);
        if (place)
            read_case(worker, launch, place->number, entry);
        else if (entry->failures.len > 0)
            *(entry->name.len > 0 ? &launch->other_case_fails : &launch->fails_outside_cases) =
                true;
    }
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
    launch.met_machine_fault =
        shell.outcome == SHELL_UNRESOLVED ||
        (!launch.succeeded && machine_fault_is_disk_full(run->scratch->temporary));
    launch.output = shell.commands.len ? shell.commands.items[0].out : (Str){0};
    Buf ending = buf_new(arena);
    shell_add_log(&ending, &shell);
    launch.ending = buf_str(&ending);
    /* Older releases leave a fixture's own failure out of the JSON. */
    launch.fails_outside_cases =
        !launch.succeeded &&
        str_contains(launch.output, STR(": SetUpTestSuite or TearDownTestSuite\n"));
    read_report(worker, report, &launch);
    return launch;
}

/* Whether the JSON has every case, and accounts for the way the program ended. */
static bool is_accounted_for(const Launch *launch)
{
    bool has_failure = launch->other_case_fails;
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
    buf_printf(&log, "%s\n", launch->met_machine_fault ? "The case has no verdict." : reason);
    buf_add(&log, launch->ending);
    result->code = launch->timed_out           ? CODE_TIMEOUT
                   : launch->met_machine_fault ? CODE_UNRESOLVED
                                               : CODE_FAIL;
    result->log = buf_str(&log);
    result->explanation = NULL;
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
        /* The run ended before the case at fault could show itself. */
        is_explained |= alone.cancelled;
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
    result.explanation = result.code == CODE_FAIL ? result.explanation : NULL;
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
