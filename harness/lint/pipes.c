/* A FileCheck that the tool's output never reaches. With --allow-empty, or with another file to
 * read, it passes all the same. */
#include "base/path.h"
#include "harness/check/scan.h"
#include "harness/lint/check_use.h"

#include <unistd.h>

typedef struct {
    bool out, err; /* Whether each goes into the pipe. */
} PipedStreams;

static void report(Linter *linter, const OutlineCommand *command, Str problem, const char *fix)
{
    faults_add(&linter->faults, (Fault){RULE_OUTPUT_NOT_PIPED, &linter->outline.source,
                                        linter_find_written(linter, command, STR("FileCheck")),
                                        problem, str_from(fix)});
}

static PipedStreams piped_streams(const ShellCommand *command)
{
    PipedStreams piped = {true, false};
    vec_each (redirect, &command->redirects) {
        Str target = redirect->target.text;
        bool is_join = redirect->kind == REDIRECT_JOIN;
        bool stays = (is_join && str_is(target, "1")) || str_is(target, "/dev/stdout");
        if (redirect->kind == REDIRECT_INPUT || redirect->kind == REDIRECT_OTHER)
            continue;
        if (redirect->number > STDERR_FILENO || (is_join && target.len == 1 && target.ptr[0] > '2'))
            return (PipedStreams){true, true};
        if (redirect->number == STDERR_FILENO)
            piped.err = stays && piped.out;
        else if (redirect->kind == REDIRECT_BOTH)
            piped = (PipedStreams){false, false};
        else if (!stays)
            piped.out = is_join && piped.err;
    }
    return piped;
}

/* The file that FileCheck reads in place of its pipe; `ptr` is NULL if there is none. */
static Str input_file(const ShellCommand *command, const FileCheckArguments *arguments)
{
    Str file = arguments->input_path;
    if (file.len > 0 && !str_is(file, "-") && !str_is(file, "/dev/stdin"))
        return file;
    vec_each (redirect, &command->redirects)
        if (redirect->kind == REDIRECT_INPUT || redirect->kind == REDIRECT_OTHER)
            return redirect->target.text;
    return (Str){0};
}

/* As an output, or as the start of an output's name. */
static bool may_write(const ShellCommand *command, Str file)
{
    Str name = path_name(file);
    vec_each (word, &command->words)
        if (str_contains(word->text, name) ||
            (path_is_absolute(word->text) && str_starts_with(file, word->text)))
            return true;
    return str_contains(command->written, name);
}

static bool names_output_file(const ShellCommand *command)
{
    for (size_t i = 1; i + 1 < command->words.len; i++)
        if (str_is(command->words.items[i].text, "-o"))
            return path_is_absolute(command->words.items[i + 1].text) &&
                   !str_is(command->words.items[i + 1].text, "/dev/stdout");
    return false;
}

/* Whether the call's directives only forbid diagnostics, which tools write to standard error. */
static bool only_forbids_diagnostics(const Linter *linter, const FileCheckArguments *arguments)
{
    if (!str_eq(arguments->check_path, test_script_file(linter->outline.test)))
        return false;
    StrList forbidden = {0};
    strlist_append(linter->arena, &forbidden, arguments->options.implicit_nots);
    CheckScanner *scanner =
        check_scan(linter->arena, linter->outline.source.text, &arguments->options);
    for (CheckHead head; check_scan_next(scanner, &head);) {
        if (head.type == HEAD_DIRECTIVE && head.kind != CHECK_NOT)
            return false;
        if (head.type == HEAD_DIRECTIVE)
            vec_push(linter->arena, &forbidden, head.rest);
    }
    vec_each (pattern, &forbidden)
        if (!str_contains(*pattern, STR("warning:")) && !str_contains(*pattern, STR("error:")) &&
            !str_is(str_trim(*pattern), "warning"))
            return false;
    return forbidden.len > 0;
}

static void check_piped(Linter *linter, const OutlineCommand *call,
                        const FileCheckArguments *arguments)
{
    Arena *arena = linter->arena;
    const ShellCommand *writer = call->upstream;
    PipedStreams piped = piped_streams(writer);
    Str file = input_file(call->command, arguments);
    if (file.ptr) {
        bool is_test = str_eq(file, test_script_file(linter->outline.test));
        if ((piped.out || piped.err) && (is_test || !may_write(writer, file)))
            report(linter, call,
                   str_format(arena, "FileCheck reads '%.*s', and ignores what is piped into it",
                              STR_ARG(path_name(file))),
                   "take away the other input, or run the two commands one after the other");
    } else if (!piped.out && !piped.err) {
        report(linter, call,
               STR("the command before the pipe redirects its output, so FileCheck gets nothing"),
               "take away the redirect; to check errors alone, write '2>&1' before it");
    } else if (!piped.err && only_forbids_diagnostics(linter, arguments)) {
        report(linter, call, STR("FileCheck forbids diagnostics, but gets no standard error"),
               "write '2>&1' before the pipe");
    } else if (!piped.err && arguments->allow_empty && names_output_file(writer)) {
        report(linter, call,
               STR("the command before the pipe writes to a file, so FileCheck gets nothing"),
               "write '-o -' to check its output, or '2>&1' to check its errors");
    }
}

/* Inside a group, a loop or a branch, a command may have an input that the outline does not show.
 */
static bool may_inherit_input(const Linter *linter, const OutlineCommand *command)
{
    const Step *step = linter_step_of(linter, command);
    if (command->is_nested || !step || str_contains(step->text, STR("%if ")))
        return true;
    return linter->outline.test->config->uses_bash &&
           (str_contains(step->text, STR(";")) || str_contains(step->text, STR("(")));
}

static void check_call(Linter *linter, const OutlineCommand *call)
{
    FileCheckArguments arguments;
    if (call->is_negated || !check_use_arguments(linter->arena, call->args, &arguments))
        return;
    if (call->upstream)
        check_piped(linter, call, &arguments);
    else if (!input_file(call->command, &arguments).ptr && !may_inherit_input(linter, call))
        report(linter, call, STR("nothing is piped into FileCheck, so its input is empty"),
               "join it to the tool with '|', or name the tool's output with --input-file");
}

/* "tool %s FileCheck %s" and "tool %s > FileCheck %s". */
static void check_swallowed_call(Linter *linter, const OutlineCommand *command)
{
    vec_each (redirect, &command->command->redirects)
        if (redirect->kind == REDIRECT_OUTPUT && str_is(redirect->target.text, "FileCheck"))
            report(linter, command, STR("the output goes to a file named 'FileCheck'"),
                   "write '|' for '>'");
    if (command->upstream || char_is_in(command->args.items[0].ptr[0], "%$") ||
        outline_command_is(command, "echo printf"))
        return;
    Str test_file = test_script_file(linter->outline.test);
    for (size_t i = 1; i < command->args.len; i++) {
        FileCheckArguments arguments;
        if (!str_is(command->args.items[i], "FileCheck"))
            continue;
        /* A wrapper, such as timeout, would give the call an input, and has none of its own. */
        if (check_use_arguments(linter->arena, strlist_skip(command->args, i), &arguments) &&
            str_eq(arguments.check_path, test_file)) {
            Str input = input_file(command->command, &arguments);
            if (!input.ptr || (str_eq(input, test_file) && !str_eq(input, arguments.input_path)))
                report(linter, command, STR("FileCheck is only an argument here, so it never runs"),
                       "write '|' before it");
        }
        return;
    }
}

void lint_pipes(Linter *linter)
{
    vec_each (each, &linter->outline.commands) {
        OutlineCommand command = *each;
        if (command.line == 0 || command.args.items[0].len == 0)
            continue;
        if (check_use_is_call(&command))
            check_call(linter, &command);
        else
            check_swallowed_call(linter, &command);
    }
}
