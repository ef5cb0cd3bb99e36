#include "harness/report/report.h"

#include "base/file.h"
#include "base/path.h"

#include <errno.h>
#include <unistd.h>

typedef void ReportWriter(ReportOutput *output, const RunOutcome *outcome);

/* The page holds only a part of each log, so it is made whole. */
static void write_html(ReportOutput *output, const RunOutcome *outcome)
{
    report_html(&output->text, outcome);
}

static ReportWriter *const writers[REPORT_COUNT] = {
    [REPORT_JSON] = report_json,         [REPORT_JUNIT] = report_junit,
    [REPORT_TAP] = report_tap,           [REPORT_TIME_TRACE] = report_time_trace,
    [REPORT_RESULTDB] = report_resultdb, [REPORT_HTML] = write_html,
};

Str report_headline(const Result *result)
{
    if (result->explanation && result->explanation->headline.len > 0)
        return result->explanation->headline;
    if (result->code == CODE_UNSUPPORTED && result->log.len > 0)
        return str_take_line(&(Str){result->log.ptr, result->log.len});
    if (result->is_unaffected)
        return STR("Test not affected by any change (--affected)");
    if (result->code == CODE_EXCLUDED)
        return STR("Test not selected (--filter, --max-tests)");
    if (result->code == CODE_SKIPPED && !result->finished)
        return STR("The run stopped before this test ended");
    return str_from(code_label(result->code));
}

Str report_account(const Result *result)
{
    return result->explanation ? result->explanation->plain : result->log;
}

static bool is_file(Str path)
{
    return path.ptr && !str_is(path, "-");
}

static bool fail_to_write(Diag *diag, Str path, int error)
{
    return diag_fail(diag, "cannot write the report '%.*s': %s", STR_ARG(path), file_error(error));
}

bool report_check_paths(const ReportOptions *options, Diag *diag)
{
    for (size_t format = 0; format < REPORT_COUNT; format++) {
        Str path = options->paths[format];
        if (!is_file(path))
            continue;
        int error = path.len ? file_check_replaceable(path) : ENOENT;
        if (error)
            return fail_to_write(diag, path, error);
        for (size_t other = 0; other < format; other++)
            if (str_eq(options->paths[other], path) && !options->unique_names &&
                !str_starts_with(path, STR("/dev/")))
                return diag_fail(diag, "two reports would be written to '%.*s'", STR_ARG(path));
    }
    return true;
}

/* "results.xml" becomes "results.XXXXXX.xml", which is made so that no other run takes it. */
static int reserve_unique_name(Arena *arena, Str *path)
{
    Str extension = path_extension(*path);
    *path = str_format(arena, "%.*s.XXXXXX%.*s",
                       STR_ARG(str_head(*path, path->len - extension.len)), STR_ARG(extension));
    int fd = mkstemps((char *)path->ptr, (int)extension.len);
    if (fd < 0)
        return errno;
    close(fd);
    return 0;
}

typedef struct {
    ReportWriter *writer;
    const RunOutcome *outcome;
    ReportOutput output;
} ReportJob;

static int write_to(void *context, int fd)
{
    ReportJob *job = context;
    job->output.fd = fd;
    job->writer(&job->output, job->outcome);
    report_output_flush(&job->output);
    return job->output.error;
}

static bool write_report(const ReportOptions *options, ReportWriter *writer, Str path,
                         RunOutcome outcome, Diag *diag)
{
    Arena arena = {0};
    if (options->failures_only) {
        Results all = outcome.results;
        outcome.results = (Results){0};
        vec_each (result, &all)
            if (code_is_failure((*result)->code))
                vec_push(&arena, &outcome.results, *result);
    }
    ReportJob job = {writer, &outcome, {buf_new(&arena)}};
    int error = options->unique_names && is_file(path) ? reserve_unique_name(&arena, &path) : 0;
    if (!error)
        error =
            is_file(path) ? file_replace_with(path, write_to, &job) : write_to(&job, STDOUT_FILENO);
    bool ok = !error || fail_to_write(diag, path, error);
    arena_free(&arena);
    return ok;
}

static bool write_reports(const ReportOptions *options, const RunEvent *event, bool to_files)
{
    if (event->kind != ON_RUN_FINISHED)
        return true;
    bool ok = to_files || !options->github ||
              write_report(options, report_github, STR("-"), *event->own_outcome, event->diag);
    for (size_t format = 0; format < REPORT_COUNT; format++)
        if (options->paths[format].ptr && is_file(options->paths[format]) == to_files)
            ok &= write_report(options, writers[format], options->paths[format],
                               *event->own_outcome, event->diag);
    return ok;
}

static bool write_files(void *options, const RunEvent *event)
{
    return write_reports(options, event, true);
}

static bool write_standard_output(void *options, const RunEvent *event)
{
    return write_reports(options, event, false);
}

Listeners report_listeners(Arena *arena, const ReportOptions *options, Display *display)
{
    Listeners listeners = {0};
    vec_push(arena, &listeners, (Listener){write_files, (void *)options});
    vec_push(arena, &listeners, (Listener){display_on_event, display});
    vec_push(arena, &listeners, (Listener){write_standard_output, (void *)options});
    return listeners;
}

bool report_takes_standard_output(const ReportOptions *options)
{
    for (size_t format = 0; format < REPORT_COUNT; format++)
        if (str_is(options->paths[format], "-"))
            return true;
    return false;
}
