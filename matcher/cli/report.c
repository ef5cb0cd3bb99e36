#include "base/path.h"
#include "matcher/cli/commands.h"
#include "matcher/cli/profdata_files.h"
#include "matcher/cli/report_options.h"
#include "matcher/memprof/read.h"
#include "matcher/report/build_flags.h"
#include "matcher/report/module_files.h"
#include "matcher/report/run_audit.h"
#include "matcher/report/warnings.h"

typedef struct {
    ReportKind kind;
    SampleFile samples;
    MemprofProfile memprof;
} Profile;

static bool read_profile(Arena *arena, const ReportOptions *options, Profile *profile, Diag *diag)
{
    Str path = options->profile;
    Source source;
    if (!profdata_read(arena, path, &source, diag))
        return false;
    if (memprof_is_profile(source.text)) {
        profile->kind = REPORT_MEMPROF;
        return memprof_read(arena, &source, &profile->memprof, &(MemprofIndex *){NULL}, diag);
    }
    if (module_file_is_wanted(path) && !sample_is_profile(source.text))
        return diag_fail(diag, "%.*s: this is no profile; name the profile before the modules",
                         STR_ARG(path));
    SampleError error;
    profile->kind = REPORT_SAMPLES;
    if (!sample_parse(arena, source.text, options->reading, &profile->samples, &error))
        return sample_error_report(diag, path, &error, SAMPLE_WORDS_OF_PROFDATA);
    warn_if_cut_short(path, &profile->samples, diag);
    return true;
}

static bool add_folder(Arena *arena, Str folder, StrList *files, Diag *diag)
{
    ProfdataInputs all = {0};
    size_t known = files->len;
    if (!profdata_add_folder(arena, (ProfdataInput){folder}, &all, diag))
        return false;
    vec_each (file, &all)
        if (module_file_is_wanted(file->path))
            vec_push(arena, files, file->path);
    return files->len > known ||
           diag_fail(diag, "%.*s: this folder has no IR or bitcode; if it is a build, use -p",
                     STR_ARG(folder));
}

static bool check_input(const ReportOptions *options, Str path, Diag *diag)
{
    return diag_check_output(diag, options->output, path) &&
           diag_check_output(diag, options->html, path);
}

static bool find_inputs(Arena *arena, const ReportOptions *options, ProgramInputs *inputs,
                        Diag *diag)
{
    *inputs = options->inputs;
    /* Each command runs in a folder of its own. */
    if (str_contains(inputs->clang, STR("/")))
        inputs->clang = path_join(arena, path_current(arena), inputs->clang);
    vec_each (path, &options->modules) {
        if (!file_is_folder(*path))
            vec_push(arena, &inputs->files, *path);
        else if (!add_folder(arena, *path, &inputs->files, diag))
            return false;
    }
    if (options->build.ptr) {
        Str list = compile_commands_path(arena, options->build);
        if (!check_input(options, list, diag) ||
            !compile_commands_read(arena, list, &inputs->commands, diag))
            return false;
    }
    vec_each (command, &inputs->commands)
        if (!check_input(options, command->file, diag))
            return false;
    vec_each (path, &inputs->files)
        if (!check_input(options, *path, diag))
            return false;
    return check_input(options, options->profile, diag);
}

/* Headers are inputs too, and only the modules name them. */
static bool check_sources(Arena *arena, const ReportOptions *options, const Findings *findings,
                          Diag *diag)
{
    IdMap checked = {0};
    vec_each (function, &findings->functions) {
        const IrFile *file = function->subprogram ? function->subprogram->file : NULL;
        if (file && idmap_insert(arena, &checked, (uintptr_t)file, NULL)->number++ == 0 &&
            !check_input(options, path_join(arena, file->directory, file->name), diag))
            return false;
    }
    return true;
}

static bool fail_to_write(Str path, int error, Diag *diag)
{
    return diag_fail(diag, "cannot write '%.*s': %s", STR_ARG(path), file_error(error));
}

/* A flag whose file was forgotten takes the next word for it, which is a module or another flag. */
static bool check_writable(Str path, Diag *diag)
{
    if (!path.ptr || str_is(path, "-"))
        return true;
    if (module_file_is_wanted(path) || str_starts_with(path, STR("-")))
        return diag_fail(diag, "'%.*s' is no name for a report; is a file name missing before it?",
                         STR_ARG(path));
    int error = file_check_replaceable(path);
    return !error || fail_to_write(path, error, diag);
}

/* Before the compilers run, which may take long. */
static bool check_outputs(Arena *arena, const ReportOptions *options, Diag *diag)
{
    if (options->html.ptr &&
        str_eq(path_real(arena, options->html), path_real(arena, options->output)))
        return diag_fail(diag, "--html needs a file that the report itself does not go to");
    return check_writable(options->output, diag) && check_writable(options->html, diag);
}

static bool take_build_thresholds(Arena *arena, ReportOptions *options, ReportKind kind,
                                  CompileCommands commands, Diag *diag)
{
    if (kind == REPORT_MEMPROF)
        return build_take_options(arena, commands, memprof_setting_options, &options->parsed,
                                  &options->memprof, diag);
    return build_take_options(arena, commands, sample_threshold_options, &options->parsed,
                              &options->thresholds, diag);
}

/* Under -p, the build's own flags say what the compiler recovers. It matches no callee with an MD5
 * name, whatever they say. */
static AuditSettings settings_of(const ReportOptions *options, const Profile *profile,
                                 CompileCommands commands)
{
    AuditSettings settings = {commands.len > 0, .keeps_lines = options->html.ptr != NULL};
    bool by_default = profile->samples.profile.traits.probe_based;
    const char *flag =
        profile->kind == REPORT_MEMPROF ? "memprof-salvage-stale-profile" : "salvage-stale-profile";
    settings.salvages_sites = !profile->samples.profile.traits.md5_names &&
                              (options->salvage || build_switch_is_on(commands, flag, by_default));
    settings.salvages_names =
        settings.salvages_sites &&
        (options->salvage || build_switch_is_on(commands, "salvage-unused-profile", by_default));
    settings.inlines_across_modules = build_uses_lto(commands);
    settings.is_flow_sensitive =
        commands.len > 0 ? build_switch_is_on(commands, "enable-fs-discriminator", false)
                         : profile->samples.profile.traits.flow_sensitive;
    return settings;
}

static Report make_report(Arena *arena, const ReportOptions *options, const Profile *profile,
                          AuditSettings settings, const Program *program)
{
    Report report = {profile->kind, options->profile, program->count, settings.at_matching_point,
                     options->gate};
    report.gate.fresh_only |= !settings.salvages_sites;
    report.findings =
        profile->kind == REPORT_MEMPROF
            ? run_memprof_audit(arena, &profile->memprof, options->memprof, settings, program)
            : run_sample_audit(arena, &profile->samples, options->thresholds, settings, program);
    return report;
}

static bool write_text(Str path, Buf *text, Diag *diag)
{
    diag_flush(diag);
    int error = file_write_output(path, buf_str(text));
    return !error || fail_to_write(path, error, diag);
}

static bool write_report(Arena *arena, const ReportOptions *options, const Report *report,
                         Diag *diag)
{
    Buf out = buf_new(arena), page = buf_new(arena);
    if (options->json)
        report_print_json(report, options->view, &out);
    else
        report_print_tables(report, options->view, &out);
    if (options->html.ptr)
        report_print_html(report, &page);
    return (!options->html.ptr || write_text(options->html, &page, diag)) &&
           write_text(options->output, &out, diag);
}

static void explain_failure(Arena *arena, const Report *report, Diag *diag)
{
    Str path = report->profile_path;
    Share fit = report_fit(report), checked = report_checked(report);
    if (fit.whole == 0) {
        diag_fail(diag, "%.*s: none of the profile could be checked against these modules",
                  STR_ARG(path));
        return;
    }
    if (!share_reaches(fit, report->gate.fail_under))
        diag_fail(diag, "%.*s: %s of the %s fit, which is under the required %.9g%%", STR_ARG(path),
                  share_text(arena, fit).ptr, report_unit(report), report->gate.fail_under);
    if (!share_reaches(checked, report->gate.min_checked))
        diag_fail(diag,
                  "%.*s: %s of the %s could be checked, which is under the required %.9g%%; see "
                  "--min-checked",
                  STR_ARG(path), share_text(arena, checked).ptr, report_unit(report),
                  report->gate.min_checked);
}

static void explain_unrecovered(const Profile *profile, Diag *diag)
{
    if (profile->samples.profile.traits.md5_names)
        diag_note(diag, NULL, (Str){0},
                  "what could be recovered does not count, as the compiler salvages no profile "
                  "with MD5 names");
    else
        diag_note(diag, NULL, (Str){0},
                  "what could be recovered does not count, as the build lacks -mllvm -%ssalvage-"
                  "stale-profile; see --salvage",
                  profile->kind == REPORT_MEMPROF ? "memprof-" : "");
}

static int audit(Arena *arena, ReportOptions *options, Program *program, Diag *diag)
{
    ProgramInputs inputs;
    Profile profile = {0};
    if (!find_inputs(arena, options, &inputs, diag) || !check_outputs(arena, options, diag) ||
        !read_profile(arena, options, &profile, diag) ||
        !take_build_thresholds(arena, options, profile.kind, inputs.commands, diag) ||
        !inputs_read(arena, &inputs, profile.kind, program, diag))
        return REPORT_STATUS_ERROR;
    Report report = make_report(arena, options, &profile,
                                settings_of(options, &profile, inputs.commands), program);
    warn_if_unmangled(&report, program, diag);
    if (!check_sources(arena, options, &report.findings, diag) ||
        !write_report(arena, options, &report, diag))
        return REPORT_STATUS_ERROR;
    if (report.gate.fresh_only && !options->gate.fresh_only && report.findings.counts.recovered > 0)
        explain_unrecovered(&profile, diag);
    if (report_passes(&report))
        return 0;
    explain_failure(arena, &report, diag);
    return REPORT_STATUS_UNFIT;
}

static int run_report(Arena *arena, StrList args)
{
    ReportOptions options;
    int status;
    if (!report_options_parse(arena, args, &options, &status))
        return status;
    Diag diag = diag_new(arena);
    Program program = {0};
    status = audit(arena, &options, &program, &diag);
    diag_flush(&diag);
    program_release(&program);
    return status;
}

const CommandSpec report_command = {
    .name = "profmatch report",
    .operands = "PROFILE [MODULE...]",
    .summary = "Say how well a profile still fits a program, where it does not, and why.",
    .description =
        "PROFILE is a sample or MemProf profile. The program is the build that -p names, or all "
        "its "
        "modules: LLVM IR text or bitcode with debug information, or folders of them.\n"
        "The exit status is 0, or 1 if the gate fails, or 2 if an input or the command line is at "
        "fault.",
    .style = STYLE_GNU,
    .groups = report_option_groups,
    .run = run_report,
};
