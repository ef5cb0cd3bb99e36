#include "harness/debug/debug.h"

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "harness/builtins/filecheck.h"
#include "harness/debug/line_output.h"
#include "harness/debug/stages.h"
#include "harness/debug/wrapper.h"
#include "harness/explain/explain.h"
#include "harness/text/styled_text.h"

#include <unistd.h>

typedef struct {
    Session *session;
    const DebugOptions *options;
    Arena *arena;
    Diag diag;
    Config config; /* A copy, whose timeout is lifted while the user is at work. */
    Test test;
    Attempt attempt;
    ShellLine *line; /* The chosen one, which is made the attempt's last. */
    bool ignores_earlier_failures;
    /* For an interception, and what its worker leaves. */
    InterceptHandler *handler;
    Wrapper wrapper;
    Ending ending;
    int error;
    Str checked_input;
    Arena handler_arena;
} Debugging;

static bool was_interrupted(const Debugging *d)
{
    return d->session->pool.signal != 0;
}

static void print_styled(const Debugging *d, StyledText *text)
{
    file_write_all(STDERR_FILENO, buf_str(d->options->colour ? &text->coloured : &text->plain));
}

static void print_output(const Debugging *d, int fd, Str output)
{
    file_write_all(fd, isatty(fd) ? text_visible(d->arena, output) : output);
}

static void print_explanation(Debugging *d)
{
    diag_flush(&d->diag);
    const Explanation *why = explain_attempt(d->arena, d->arena, &d->attempt, (Str){0});
    file_write_all(STDERR_FILENO, d->options->colour ? why->coloured : why->plain);
}

/* After substitution, so that it can be pasted. */
static void print_line(Debugging *d)
{
    diag_flush(&d->diag);
    StyledText text = styled_new(d->arena);
    styled_printf(&text, INK_FAINT, "%.*s:%zu:1: in %.*s\n",
                  STR_ARG(styled_path(&text, d->test.file)), d->line->line,
                  STR_ARG(styled_path(&text, d->attempt.exec_folder)));
    styled_add(&text, INK_BOLD, str_trim(d->line->text));
    styled_add(&text, INK_PLAIN, STR("\n"));
    print_styled(d, &text);
}

static void execute(Worker *worker, void *context)
{
    Debugging *d = context;
    attempt_execute(d->arena, worker, (AttemptMode){.keeps_notes = true}, &d->attempt);
}

/* Returns whether the test came as far as the interception, or else the chosen line. */
static bool run_once(Debugging *d)
{
    if (d->handler)
        return intercept_run(d->arena, d->session, &d->attempt, d->handler, d);
    return session_run_task(d->session, 1, execute, d, &d->diag) && d->attempt.has_run &&
           (d->attempt.code == CODE_PASS || explain_failed_line(&d->attempt) == d->line);
}

static void ignore_earlier_failures(Debugging *d)
{
    d->ignores_earlier_failures = true;
    for (ShellLine *line = d->attempt.expansion.lines.items; line < d->line; line++) {
        Str text = str_trim_right(line->text);
        if (text.len > 0 && !char_is_in(text.ptr[text.len - 1], ";&"))
            line->text = str_concat(d->arena, text, STR(" ; :"));
    }
}

/* Several lines of a test often fail at once, and the user may want any of them. */
static bool run_to_line(Debugging *d)
{
    if (run_once(d))
        return true;
    const ShellLine *failed = explain_failed_line(&d->attempt);
    if (d->attempt.code == CODE_FAIL && failed && failed < d->line &&
        !d->ignores_earlier_failures) {
        diag_warning(&d->diag, NULL, (Str){0},
                     "line %zu fails first; going on as if the earlier lines had passed",
                     failed->line);
        diag_flush(&d->diag);
        ignore_earlier_failures(d);
        if (run_once(d))
            return true;
    }
    if (was_interrupted(d) || d->diag.errors > 0)
        return false;
    diag_note(&d->diag, NULL, (Str){0}, "the test does not get that far");
    if (code_is_failure(d->attempt.code))
        print_explanation(d);
    return false;
}

static void choose(Debugging *d, const ShellLine *line)
{
    ShellLines *lines = &d->attempt.expansion.lines;
    lines->len = (size_t)(line - lines->items) + 1;
    d->line = vec_last(lines);
}

static bool choose_named_line(Debugging *d)
{
    size_t wanted = d->options->line, first = 0;
    vec_each (step, &d->attempt.script.steps)
        if (step->first_line <= wanted && wanted <= step->last_line)
            first = step->first_line;
    StrList numbers = {0};
    vec_each (line, &d->attempt.expansion.lines) {
        if (line->is_preamble)
            continue;
        if (line->line == first) {
            choose(d, line);
            return true;
        }
        vec_push(d->arena, &numbers, str_format(d->arena, "%zu", line->line));
    }
    return diag_error(&d->diag, &d->attempt.source, (Str){0},
                      "line %zu is no RUN line; name %s%.*s, or none for the one that fails",
                      wanted, numbers.len > 1 ? "one of " : "",
                      STR_ARG(styled_clip(d->arena, str_join(d->arena, numbers, STR(", ")))));
}

/* Leaves the records of a run that ended at that line. */
static bool choose_failing_line(Debugging *d)
{
    if (!session_run_task(d->session, 1, execute, d, &d->diag))
        return false;
    const ShellLine *failed = explain_failed_line(&d->attempt);
    if (d->attempt.code == CODE_PASS) {
        diag_note(&d->diag, NULL, (Str){0}, "no RUN line fails, so this is the last one");
        failed = vec_last(&d->attempt.expansion.lines);
    }
    if (failed)
        choose(d, failed);
    else
        print_explanation(d);
    return failed;
}

/* Puts the interception before the stage, or without one in place of the whole line. */
static bool intercept(Debugging *d, const LineStage *stage, InterceptHandler *handler)
{
    Str word, text = d->line->text;
    if (!intercept_prepare(d->session, &word, &d->diag))
        return false;
    d->line->text =
        stage ? str_format(d->arena, "%.*s%s %.*s", STR_ARG(str_head(text, stage->offset)),
                           word.ptr, STR_ARG(str_skip(text, stage->offset)))
              : word;
    d->handler = handler;
    return run_to_line(d);
}

static void read_checked_input(void *context, Worker *worker, const InterceptedCall *call)
{
    Debugging *d = context;
    FileCheckArguments arguments;
    Diag unused = diag_new(&worker->arena);
    Str path = call->input;
    if (filecheck_parse_arguments(&worker->arena, STR("FileCheck"), strlist_skip(call->args, 1),
                                  &arguments, &unused) &&
        !str_is(arguments.input_path, "-"))
        path = path_resolve(&worker->arena, call->cwd, arguments.input_path);
    file_read(&d->handler_arena, path, &d->checked_input);
}

/* A FileCheck that ran as a program left no notes, so it takes a second run to see its input. */
static Str intercept_checker(Debugging *d, Str fallback)
{
    LineStages stages = stages_of_line(d->arena, d->line->text, d->config.uses_bash);
    vec_each (stage, &stages)
        if (str_is(stage->name, "FileCheck"))
            return intercept(d, stage, read_checked_input) ? d->checked_input : fallback;
    return fallback;
}

static int show_output(Debugging *d)
{
    print_line(d);
    if (d->options->line > 0 && !run_to_line(d))
        return EXIT_TESTS_FAILED;
    bool has_passed = d->attempt.code == CODE_PASS;
    const Explanation *why =
        has_passed ? NULL : explain_attempt(d->arena, d->arena, &d->attempt, (Str){0});
    LineOutput output = line_output(d->arena, &d->attempt.shell, d->line);
    if (!output.is_checked && d->attempt.code != CODE_TIMEOUT && !d->attempt.shell.message.len)
        output.out = intercept_checker(d, output.out);
    print_output(d, STDOUT_FILENO, output.out);
    print_output(d, STDERR_FILENO, output.err);
    if (why)
        file_write_all(STDERR_FILENO, d->options->colour ? why->coloured : why->plain);
    return has_passed && !d->ignores_earlier_failures ? 0 : EXIT_TESTS_FAILED;
}

static void run_wrapper(void *context, Worker *worker, const InterceptedCall *call)
{
    Debugging *d = context;
    ForegroundJob job = wrapper_job(&worker->arena, &d->wrapper, call);
    d->error = foreground_run(&worker->arena, &job, &worker->cancel, &d->ending);
}

static int hand_over(Debugging *d)
{
    const LineStage *stage = NULL;
    print_line(d);
    if (d->options->opens_shell) {
        diag_note(&d->diag, NULL, (Str){0},
                  "this shell is where that line starts; 'exit' leaves it");
    } else {
        LineStages stages = stages_of_line(d->arena, d->line->text, d->config.uses_bash);
        if (!(stage = stages_choose(stages, d->options->stage, &d->diag)))
            return EXIT_TROUBLE;
        if (stages.len > 1 && d->options->stage.len == 0)
            diag_note(&d->diag, NULL, (Str){0}, "starting %.*s; --stage chooses among %s",
                      STR_ARG(stage->name), stages_list(d->arena, stages).ptr);
    }
    diag_flush(&d->diag);
    d->config.timeout = 0;
    if (!intercept(d, stage, run_wrapper))
        return EXIT_TESTS_FAILED;
    if (d->error)
        diag_fail(&d->diag, "cannot start '%.*s': %s", STR_ARG(d->wrapper.program),
                  file_error(d->error));
    return d->ending.signal ? EXIT_SIGNAL_BASE + d->ending.signal : d->ending.code;
}

static bool prepare(Debugging *d)
{
    Tests tests = d->session->catalog.tests;
    const Test *test = tests.items[0];
    if (test->config->format != FORMAT_SHELL)
        return diag_fail(&d->diag, "'%.*s' is no test with RUN lines", STR_ARG(test->name));
    if (tests.len > 1)
        return diag_fail(&d->diag, "name one test, not %zu", tests.len);
    d->config = *test->config;
    d->test = *test;
    d->test.config = &d->config;
    Str folder;
    int error = scratch_claim(&d->session->scratch, d->arena, &d->test, &folder);
    if (error)
        return diag_fail(&d->diag, "cannot write in '%.*s': %s", STR_ARG(folder),
                         file_error(error));
    if (attempt_prepare(d->arena, d->options->exec, &d->session->scratch, &d->test, &d->attempt))
        return true;
    diag_fail(&d->diag, "'%.*s' is %s", STR_ARG(test->name), code_name(d->attempt.code));
    print_explanation(d);
    return false;
}

static int debug(Debugging *d)
{
    const DebugOptions *options = d->options;
    bool hands_over = options->opens_shell || options->under.ptr;
    if ((hands_over && !wrapper_find(d->arena, options->under, &d->wrapper, &d->diag)) ||
        !prepare(d) || !(options->line > 0 ? choose_named_line(d) : choose_failing_line(d)))
        return EXIT_TROUBLE;
    return hands_over ? hand_over(d) : show_output(d);
}

int debug_test(Session *session, const DebugOptions *options)
{
    Arena arena = {0};
    Debugging d = {session, options, &arena, diag_new(&arena)};
    int status = debug(&d);
    if (d.diag.errors > 0)
        status = EXIT_TROUBLE;
    diag_flush(&d.diag);
    shell_result_release(&d.attempt.shell);
    arena_free(&d.handler_arena);
    arena_free(&arena);
    return session->pool.signal ? EXIT_SIGNAL_BASE + session->pool.signal : status;
}
