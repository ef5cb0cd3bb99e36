#include "harness/exec/attempt.h"

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "harness/os/machine_fault.h"
#include "harness/script/condition.h"
#include "harness/script/path_flow.h"

typedef struct {
    Arena *arena;
    Attempt *attempt;
    Diag diag;
} Preparation;

static bool decide(Attempt *attempt, ResultCode code, Str reason)
{
    attempt->code = code;
    attempt->reason = reason;
    return false;
}

static bool give_up(Preparation *p)
{
    return decide(p->attempt, CODE_UNRESOLVED, buf_str(&p->diag.text));
}

static bool read_script(Preparation *p)
{
    Attempt *attempt = p->attempt;
    Source *source = &attempt->source;
    if (!test_read(p->arena, attempt->test, source, &p->diag) ||
        !script_parse(p->arena, source, &attempt->script, &p->diag))
        return false;
    const char *encoding =
        attempt->script.has_command ? NULL : script_find_wide_encoding(source->text);
    if (encoding)
        return diag_error(&p->diag, source, (Str){0},
                          "Test has no 'RUN:' line; it is saved as %s, and must be UTF-8",
                          encoding);
    return attempt->script.has_command || attempt->test->config->preamble.len > 0 ||
           diag_error(&p->diag, source, (Str){0}, "Test has no 'RUN:' line");
}

/* The conditions whose value is `wanted`. A malformed one is reported. */
static StrList conditions_that(Preparation *p, Conditions conditions, const StrMap *features,
                               bool wanted)
{
    StrList found = {0};
    vec_each (condition, &conditions) {
        ConditionValue value = str_is(condition->text, "*")
                                   ? (ConditionValue){true}
                                   : condition_evaluate(p->arena, condition->text, features);
        if (value.problem.len > 0)
            diag_error(&p->diag, &p->attempt->source, condition->at, "%.*s",
                       STR_ARG(value.problem));
        else if (value.holds == wanted)
            vec_push(p->arena, &found, condition->text);
    }
    return found;
}

static bool is_within_feature_limits(Preparation *p, const Config *config)
{
    if (config->limit_to_features.len == 0)
        return true;
    StrMap others = {0};
    vec_each (feature, &config->features)
        if (!strlist_contains(config->limit_to_features, feature->key))
            strmap_insert(p->arena, &others, feature->key, NULL);
    return conditions_that(p, p->attempt->script.requires, &others, false).len > 0;
}

static bool decide_unsupported(Preparation *p, const char *reason, StrList features)
{
    return decide(p->attempt, CODE_UNSUPPORTED,
                  str_concat(p->arena, str_from(reason), str_join(p->arena, features, STR(", "))));
}

/* The reasons are in lit's words, which dashboards match. */
static bool check_features(Preparation *p, ExecOptions options)
{
    Attempt *attempt = p->attempt;
    const Config *config = attempt->test->config;
    StrList missing = conditions_that(p, attempt->script.requires, &config->features, false);
    StrList barred = conditions_that(p, attempt->script.unsupported, &config->features, true);
    StrList failing = conditions_that(p, attempt->script.xfail, &config->features, true);
    if (p->diag.errors > 0)
        return give_up(p);
    attempt->expected_to_fail = test_expects_failure(attempt->test, failing.len > 0);
    if (attempt->expected_to_fail && options.exclude_xfail)
        return decide(attempt, CODE_EXCLUDED, STR("excluding XFAIL tests"));
    if (missing.len > 0 && !options.waives_requirements)
        return decide_unsupported(p, "Test requires the following unavailable features: ", missing);
    if (barred.len > 0)
        return decide_unsupported(
            p, "Test does not support the following features and/or targets: ", barred);
    return is_within_feature_limits(p, config) ||
           decide_unsupported(
               p, "Test does not require any of the features specified in limit_to_features: ",
               config->limit_to_features);
}

static void name_coverage_files(Arena *arena, Attempt *attempt)
{
    Str name = path_name(attempt->test->path);
    name = str_head(name, str_find_last_byte(name, '.'));
    for (size_t i = 0; i < attempt->expansion.lines.len; i++) {
        Buf line = buf_new(arena);
        buf_add(&line, STR("export "));
        text_add_shell_word(
            &line, str_format(arena, "LLVM_PROFILE_FILE=%.*s%zu.profraw", STR_ARG(name), i));
        Str *text = &attempt->expansion.lines.items[i].text;
        if (str_trim(*text).len > 0)
            buf_printf(&line, "; %.*s", STR_ARG(*text));
        *text = buf_str(&line);
    }
}

bool attempt_prepare(Arena *arena, ExecOptions options, Scratch *scratch, const Test *test,
                     Attempt *attempt)
{
    *attempt = (Attempt){test, scratch, .source.name = test->file};
    Preparation p = {arena, attempt, diag_new(arena)};
    if (test->config->unsupported)
        return decide(attempt, CODE_UNSUPPORTED, STR("Test is unsupported"));
    if (!read_script(&p))
        return give_up(&p);
    if (!check_features(&p, options))
        return false;
    if (options.no_execute)
        return decide(attempt, CODE_PASS, (Str){0});
    attempt->exec_folder = test_exec_folder(arena, test);
    attempt->output_folder = scratch_output_folder(scratch, arena, test);
    if (!script_expand(arena, test, &attempt->source, &attempt->script, attempt->output_folder,
                       &attempt->expansion, &p.diag))
        return give_up(&p);
    if (options.per_test_coverage)
        name_coverage_files(arena, attempt);
    attempt->env = env_copy(arena, &test->config->env);
    env_set(arena, &attempt->env, STR("LIT_CURRENT_TESTCASE"), test->name);
    return true;
}

static bool clean_scratch(Arena *arena, Attempt *attempt)
{
    int error = scratch_clean(attempt->scratch, arena, attempt->output_folder,
                              path_name(attempt->test->path),
                              attempt->expansion.uses_output_folder ? CLEAN_SHARED : CLEAN_OWN);
    return !error || decide(attempt, CODE_UNRESOLVED,
                            str_format(arena, "cannot prepare the folder '%.*s': %s\n",
                                       STR_ARG(attempt->output_folder), file_error(error)));
}

/* A test that sets a limit means to run into it. */
static Str find_fault_in_programs(const ShellResult *shell)
{
    Str fault = {0};
    vec_each (record, &shell->commands) {
        if (record->program.len == 0 || fault.len > 0)
            continue;
        if (machine_fault_is_file_limit(
                (Ending){.code = record->exit_code, .signal = record->signal}, record->err))
            fault = STR("a file reached the limit on its size");
        else if (path_flow_is_shell(record->args.items[0]))
            fault = machine_fault_find_in_shell_errors(record->err, record->args.items[0]);
    }
    vec_each (line, &shell->lines)
        if (fault.len > 0 &&
            (str_contains(line->text, STR("ulimit ")) || str_contains(line->text, STR("prlimit "))))
            return (Str){0};
    return fault;
}

/* Finds a fault of the machine that the shell could only see as a command's failure. */
static Str find_hidden_fault(Arena *arena, const Worker *worker, const ShellJob *job,
                             const Attempt *attempt)
{
    const ShellResult *shell = &attempt->shell;
    bool has_started_any = false, has_failure = shell->used_bash;
    vec_each (record, &shell->commands) {
        has_started_any |= record->program.len > 0;
        has_failure |= record->program.len > 0 && (record->exit_code || record->signal);
    }
    Str fault = has_started_any
                    ? machine_fault_take_note(arena, attempt->scratch->temporary, worker->processes)
                    : (Str){0};
    if (fault.len == 0 && shell->used_bash && has_started_any)
        fault =
            machine_fault_find_in_shell_errors(vec_last(&shell->commands)->err, job->bash_script);
    if (fault.len == 0)
        fault = find_fault_in_programs(shell);
    if (fault.len == 0 && has_failure &&
        (machine_fault_is_disk_full(attempt->output_folder) ||
         machine_fault_is_disk_full(attempt->scratch->tmpdir)))
        fault = STR("the disk is full");
    return fault;
}

void attempt_execute(Arena *arena, Worker *worker, AttemptMode mode, Attempt *attempt)
{
    static const ResultCode codes[] = {[SHELL_PASSED] = CODE_PASS,
                                       [SHELL_FAILED] = CODE_FAIL,
                                       [SHELL_UNRESOLVED] = CODE_UNRESOLVED,
                                       [SHELL_CANCELLED] = CODE_SKIPPED};
    const Test *test = attempt->test;
    shell_result_release(&attempt->shell);
    attempt->shell = (ShellResult){0};
    attempt->has_run = false;
    if (!mode.keeps_scratch && !clean_scratch(arena, attempt))
        return;
    ShellJob job = {
        .lines = attempt->expansion.lines,
        .cwd = attempt->exec_folder,
        .env = &attempt->env,
        .pipefail = test->config->pipefail,
        .stand_ins = test->config->builtins ? &attempt->scratch->stand_ins : NULL,
        .linked_tools = test->config->linked_tools,
        .tools_under_test = test->config->tools_under_test,
        .keep_notes = mode.keeps_notes,
        .collects_check_input = mode.collects_check_input,
        .cancel = &worker->cancel,
        .observer = mode.observer,
        .worker = worker->processes,
    };
    if (test->config->uses_bash)
        job.bash_script = str_format(arena, "%.*s/%.*s.script", STR_ARG(attempt->output_folder),
                                     STR_ARG(path_name(test->path)));
    double timeout = test->config->timeout;
    worker_start_clock(worker, test->name, timeout);
    shell_run(arena, &job, &attempt->shell);
    attempt->has_run = true;
    Str fault = find_hidden_fault(arena, worker, &job, attempt);
    if (fault.len > 0 && attempt->shell.outcome <= SHELL_FAILED) {
        attempt->shell.outcome = SHELL_UNRESOLVED;
        attempt->shell.message = str_format(arena, "the test has no verdict: %.*s", STR_ARG(fault));
    }
    if (worker_stop_clock(worker))
        decide(attempt, CODE_TIMEOUT, str_format(arena, "Reached timeout of %g seconds", timeout));
    else
        decide(attempt, codes[attempt->shell.outcome], (Str){0});
}

bool attempt_finds_shared_part_empty(const Attempt *attempt)
{
    return attempt->expansion.uses_output_folder &&
           !scratch_has_foreign_files(attempt->scratch, attempt->output_folder);
}

Str attempt_log(Arena *arena, const Attempt *attempt)
{
    if (!attempt->has_run)
        return attempt->reason;
    Buf log = buf_new(arena);
    if (attempt->code == CODE_TIMEOUT)
        buf_printf(&log, "Timeout: %.*s\n", STR_ARG(attempt->reason));
    shell_add_log(&log, &attempt->shell);
    return buf_str(&log);
}
