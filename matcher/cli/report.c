#include "base/machine.h"
#include "matcher/cli/commands.h"
#include "matcher/cli/profdata_files.h"
#include "matcher/memprof/read.h"
#include "matcher/report/build.h"
#include "matcher/report/print.h"

enum { STATUS_UNFIT = 1, STATUS_ERROR = 2 };

typedef struct {
    ReportView view;
    bool json;
    Str output;
    uint32_t threads;
    SampleReadOptions reading;
    SampleThresholds thresholds;
    MemprofSettings memprof;
} ReportOptions;

#define FIELD(name) offsetof(ReportOptions, name)

static const Option general_options[] = {
    {"fail-under", OPTION_REAL, FIELD(view.fail_under), "PERCENT",
     "Exit with status 1 if less of the profile than this fits."},
    {"fresh-only", OPTION_SWITCH, FIELD(view.fresh_only), NULL,
     "Do not count what matching recovers as fitting. Use this if the compiler is not told to "
     "salvage stale profiles."},
    {"hide-fresh", OPTION_SWITCH, FIELD(view.hide_fresh), NULL,
     "Leave the fresh functions out of the list."},
    {"json", OPTION_SWITCH, FIELD(json), NULL, "Print JSON in place of tables."},
    {"o output", OPTION_TEXT, FIELD(output), "FILE", "Write the report here."},
    {"j threads", OPTION_U32, FIELD(threads), "N",
     "How many modules to work on at once. The default is the number of processors.", 1},
    {"profile-isfs", OPTION_SWITCH, FIELD(reading.text_is_flow_sensitive), NULL,
     "A sample profile in text has flow-sensitive discriminators."},
    {0},
};

static const OptionGroup groups[] = {
    {"General", general_options},
    {"Sample profiles", sample_threshold_options, FIELD(thresholds)},
    {"MemProf profiles", memprof_setting_options, FIELD(memprof)},
    {0},
};

typedef struct {
    ReportKind kind;
    SampleFile samples;
    MemprofProfile memprof;
} Profile;

static bool read_profile(Arena *arena, const ReportOptions *options, Str path, Profile *profile,
                         Diag *diag)
{
    Source source;
    if (!profdata_read(arena, path, &source, diag))
        return false;
    if (memprof_is_profile(source.text)) {
        profile->kind = REPORT_MEMPROF;
        return memprof_read(arena, &source, &profile->memprof, &(MemprofIndex *){NULL}, diag);
    }
    if (str_ends_with(path, STR(".ll")) && !sample_is_profile(source.text))
        return diag_fail(diag, "%.*s: this is no profile; name the profile before the modules",
                         STR_ARG(path));
    SampleError error;
    profile->kind = REPORT_SAMPLES;
    return sample_parse(arena, source.text, options->reading, &profile->samples, &error) ||
           sample_error_report(diag, path, &error, SAMPLE_WORDS_OF_PROFDATA);
}

static bool write_report(Arena *arena, const ReportOptions *options, const Report *report,
                         Diag *diag)
{
    Buf out = buf_new(arena);
    if (options->json)
        report_print_json(report, &options->view, &out);
    else
        report_print_table(report, &options->view, &out);
    diag_flush(diag);
    int error = file_write_output(options->output, buf_str(&out));
    return !error ||
           diag_fail(diag, "cannot write '%.*s': %s", STR_ARG(options->output), file_error(error));
}

static int judge(Arena *arena, const Report *report, const ReportView *view, Diag *diag)
{
    if (report_passes(report, view))
        return 0;
    ReportFit fit = report_fit(report, view->fresh_only);
    if (fit.total == 0)
        diag_fail(diag, "%.*s: none of the profile could be checked against these modules",
                  STR_ARG(report->profile_path));
    else
        diag_fail(diag, "%.*s: %s of the %s fit, which is under the required %.9g%%",
                  STR_ARG(report->profile_path), report_percent_text(arena, fit).ptr,
                  report_unit(report), view->fail_under);
    return STATUS_UNFIT;
}

static int audit(Arena *arena, const ReportOptions *options, StrList paths, Program *program,
                 Diag *diag)
{
    Profile profile = {0};
    if (!read_profile(arena, options, paths.items[0], &profile, diag) ||
        !program_read(arena, strlist_skip(paths, 1),
                      profile.kind == REPORT_MEMPROF ? IR_READ_CALLS : IR_READ_INLININGS,
                      options->threads, program, diag))
        return STATUS_ERROR;
    Report report = profile.kind == REPORT_MEMPROF
                        ? report_of_memprof(arena, &profile.memprof, options->memprof, program)
                        : report_of_samples(arena, &profile.samples, options->thresholds, program);
    report.profile_path = paths.items[0];
    report.module_count = program->count;
    report_sort(&report);
    return write_report(arena, options, &report, diag) ? judge(arena, &report, &options->view, diag)
                                                       : STATUS_ERROR;
}

static bool check_usage(const ReportOptions *options, StrList paths, Diag *diag)
{
    if (paths.len < 2)
        return diag_fail(diag, "name a profile and at least one module; see '%s --help'",
                         report_command.name);
    if (!(options->view.fail_under >= 0 && options->view.fail_under <= 100))
        return diag_fail(diag, "--fail-under takes a percentage from 0 to 100");
    size_t from_input = 0;
    vec_each (path, &paths)
        from_input += str_is(*path, "-");
    return from_input < 2 || diag_fail(diag, "only one file can be read from standard input");
}

static int run_report(Arena *arena, StrList args)
{
    ReportOptions options = {.output = STR("-"),
                             .threads = machine_processors(),
                             .thresholds = sample_thresholds_default(),
                             .memprof = memprof_settings_default()};
    ParsedOptions parsed = {0};
    int status;
    if (!options_parse_main(arena, &report_command, args, &options, &parsed, &status))
        return status;
    options.view.has_gate = options_count(&parsed, "fail-under") > 0;
    Diag diag = diag_new(arena);
    Program program = {0};
    status = check_usage(&options, parsed.operands, &diag)
                 ? audit(arena, &options, parsed.operands, &program, &diag)
                 : STATUS_ERROR;
    diag_flush(&diag);
    program_release(&program);
    return status;
}

const CommandSpec report_command = {
    .name = "profmatch report",
    .operands = "PROFILE MODULE...",
    .summary = "Say how well a profile still fits a program, where it does not, and why.",
    .description = "PROFILE is a sample or MemProf profile. The modules are the whole program, as "
                   "LLVM IR text with debug information.\n"
                   "The exit status is 0, or 1 if the fit is under --fail-under, or 2 if an input "
                   "or the command line is at fault.",
    .style = STYLE_GNU,
    .groups = groups,
    .run = run_report,
};
