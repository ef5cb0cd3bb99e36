#include "harness/builtins/filecheck.h"

#include "base/file.h"
#include "base/help.h"
#include "base/path.h"
#include "base/text.h"
#include "harness/builtins/builtins.h"
#include "harness/check/blanks.h"
#include "harness/check/dump.h"
#include "harness/check/hints.h"
#include "harness/check/transcript.h"

#include <errno.h>
#include <unistd.h>

enum { STATUS_PASSED, STATUS_FAILED, STATUS_UNUSABLE };
enum { LARGEST_KEPT_INPUT = 8 << 20 };

typedef struct {
    Call *call;
    bool is_standalone; /* The streams are the process's own, and nobody reads the report. */
    CheckReport *report;
    Printer printer;
    FileView check_view;
} Job;

static bool read_arguments(Call *call, FileCheckArguments *arguments)
{
    StrList args = text_split_words(call->arena, env_get(call->env, STR("FILECHECK_OPTS")));
    strlist_append(call->arena, &args, strlist_skip(call->args, 1));
    Diag diag = diag_new(call->arena);
    if (options_expand_files(call->arena, &args, call_read_option_file, call, &diag) &&
        filecheck_parse_arguments(call->arena, path_name(call->args.items[0]), args, arguments,
                                  &diag))
        return true;
    stream_write(call->err, buf_str(&diag.text));
    return false;
}

static bool answer_help(Call *call, const FileCheckArguments *arguments)
{
    Buf out = buf_new(call->arena);
    if (!help_answer(&out, &check_command, &arguments->parsed) && arguments->dump == DUMP_HELP)
        buf_add_c(&out, dump_legend);
    stream_write(call->out, buf_str(&out));
    return out.len > 0;
}

static PrinterStyle style_of(const Job *job)
{
    const FileCheckArguments *arguments = &job->report->arguments;
    PrinterStyle style = {arguments->color, job->is_standalone && isatty(STDERR_FILENO)};
    Str terminal = env_get(job->call->env, STR("TERM"));
    if (!options_count(&arguments->parsed, "color"))
        style.color = style.is_for_terminal && terminal.len > 0 && !str_is(terminal, "dumb") &&
                      env_get(job->call->env, STR("NO_COLOR")).len == 0;
    return style;
}

static Str unreadable(Call *call, const char *role, Str path, int error)
{
    return str_format(call->arena, "Could not open %s file '%s': %s\n", role,
                      text_visible(call->arena, path).ptr, file_error(error));
}

static Str name_of(Str path)
{
    return str_is(path, "-") ? STR("<stdin>") : path;
}

static void print_empty_input(Job *job, Str name)
{
    Printer *printer = &job->printer;
    buf_add_c(&printer->out, "FileCheck error: '");
    printer_text(printer, name);
    buf_add_c(&printer->out, "' is empty.\nFileCheck command line:  ");
    printer_text(printer, str_join(job->call->arena, job->call->args, STR(" ")));
    buf_add_byte(&printer->out, '\n');
}

static Str rewrite_input(Job *job, Str text)
{
    bool strict = job->report->arguments.options.strict_whitespace;
    if (job->is_standalone || text.len > LARGEST_KEPT_INPUT)
        return (Str){text.ptr, blanks_rewrite_in_place((char *)text.ptr, text.len, strict)};
    job->report->original_input = text;
    return blanks_rewrite(job->call->arena, text, strict);
}

/* Mapping spares a large file its copy. Within a run it is not worth the risk: a test that cut the
 * file short meanwhile would end relit with SIGBUS. */
static int read_check_file(Job *job, Str path, Str *text)
{
    struct stat info;
    if (!job->is_standalone || str_is(path, "-") || call_names_input(path) ||
        file_stat(path, &info) != 0 || !S_ISREG(info.st_mode) ||
        (size_t)info.st_size > FS_MAX_READ_BYTES)
        return call_read(job->call, path, text);
    int error = file_view_input(job->call->arena, path, &job->check_view);
    *text = job->check_view.text;
    return error;
}

static bool read_input(Job *job, Source *input)
{
    const FileCheckArguments *arguments = &job->report->arguments;
    input->name = name_of(arguments->input_path);
    int error = call_read(job->call, arguments->input_path, &input->text);
    if (error) {
        buf_add(&job->printer.out, unreadable(job->call, "input", input->name, error));
        return false;
    }
    if (input->text.len == 0 && !arguments->allow_empty) {
        print_empty_input(job, input->name);
        return false;
    }
    input->text = rewrite_input(job, input->text);
    return true;
}

static void print_result(Job *job, Source input)
{
    const FileCheckArguments *arguments = &job->report->arguments;
    const CheckResult *result = job->report->result;
    Printer *printer = &job->printer;
    printer_set_input(printer, input);
    const EventNotes *notes = notes_of_events(job->call->arena, result);
    transcript_print(printer, result, notes, arguments->verbose && arguments->dump == DUMP_NEVER);
    if (arguments->dump == DUMP_NEVER ||
        (arguments->dump == DUMP_FAIL && result->verdict == CHECK_PASSED))
        return;
    buf_add_c(&printer->out, "\nInput file: ");
    printer_text(printer, input.name);
    buf_add_c(&printer->out, "\nCheck file: ");
    printer_text(printer, arguments->check_path);
    buf_add_c(&printer->out,
              "\n\n-dump-input=help explains the following input dump.\n\nInput was:\n");
    dump_print(printer, result, notes,
               (DumpRequest){arguments->dump_filter, arguments->dump_context, arguments->verbose});
}

static int check_input(Job *job)
{
    CheckReport *report = job->report;
    vec_each (error, &report->file->errors)
        printer_error(&job->printer, error);
    if (report->file->state != CHECK_FILE_OK)
        return report->file->state == CHECK_FILE_UNBALANCED ? STATUS_FAILED : STATUS_UNUSABLE;
    Source input;
    if (!read_input(job, &input))
        return STATUS_UNUSABLE;
    CheckRequest request = {.recording = report->arguments.very_verbose ? RECORD_EVERYTHING
                                         : report->arguments.verbose    ? RECORD_MATCHES
                                                                        : RECORD_FAILURES,
                            .cancel = job->call->cancel};
    report->result = check_run(job->call->arena, report->file, input.text, request);
    if (report->result->verdict != CHECK_CANCELLED)
        print_result(job, input);
    const CheckDirective *undecided = report->result->undecided;
    if (undecided)
        job->call->met_limit =
            str_format(job->call->arena, "cannot decide whether this pattern matches: %.*s",
                       STR_ARG(undecided->text));
    return report->result->verdict == CHECK_PASSED ? STATUS_PASSED : STATUS_FAILED;
}

static int collect_input(Call *call, CheckReport *report)
{
    Str path = report->arguments.input_path;
    int error = call_read(call, path, &report->original_input);
    if (error)
        stream_write(call->err, unreadable(call, "input", name_of(path), error));
    return error ? STATUS_UNUSABLE : STATUS_PASSED;
}

static int run(Call *call, bool is_standalone)
{
    Job job = {call, is_standalone, NEW(call->arena, CheckReport)};
    FileCheckArguments *arguments = &job.report->arguments;
    if (!read_arguments(call, arguments))
        return STATUS_FAILED;
    if (answer_help(call, arguments))
        return STATUS_PASSED;
    if (!arguments->check_path.ptr) {
        stream_write(call->err, STR("<check-file> not specified\n"));
        return STATUS_UNUSABLE;
    }
    Source source = {name_of(arguments->check_path)};
    int error = read_check_file(&job, arguments->check_path, &source.text);
    if (error) {
        stream_write(call->err, unreadable(call, "check", arguments->check_path, error));
        return STATUS_UNUSABLE;
    }
    job.report->file = check_parse(call->arena, source, &arguments->options);
    call->notes.check = job.report;
    if (call->collects_check_input)
        return collect_input(call, job.report);
    job.printer = printer_new(call->arena, style_of(&job), job.report->file);
    int status = check_input(&job);
    hints_print(&job.printer, job.report->result);
    stream_write(call->err, buf_str(&job.printer.out));
    file_view_release(&job.check_view);
    return status;
}

int filecheck_run(Call *call)
{
    return run(call, false);
}

static int run_standalone(Call *call)
{
    return run(call, true);
}

static int check_main(Arena *arena, StrList args)
{
    bool is_linked = strcmp(program_invocation_short_name, "FileCheck") == 0;
    Str name = str_from(is_linked ? program_invocation_name : check_command.name);
    return builtin_run_standalone(arena, run_standalone, name, args);
}

const CommandSpec check_command = {
    .name = "relit check",
    .operands = "CHECK-FILE",
    .summary = "Hold an input against the CHECK lines of a file, as FileCheck does.",
    .description =
        "Exits with 0 if every directive holds, 1 if one fails or a flag is wrong, and 2 "
        "if the check file or the input cannot be used.\n"
        "Flags in FILECHECK_OPTS go before the command line's, and @FILE reads more.",
    .style = STYLE_LLVM,
    .groups = filecheck_option_groups,
    .run = check_main,
};
