#include "base/text.h"
#include "matcher/cli/commands.h"
#include "matcher/cli/opt_pipeline.h"
#include "matcher/ir/reader.h"
#include "matcher/loader/pass.h"
#include "matcher/memprof/pass.h"

#include <regex.h>
#include <unistd.h>

typedef struct {
    Str passes, output, remarks;
    bool no_output;
    MemprofPassOptions memprof;
    SamplePassOptions sample;
} OptOptions;

#define FIELD(name) offsetof(OptOptions, name)

static const Option general_options[] = {
    {"passes p", OPTION_TEXT, FIELD(passes), "PASSES",
     "sample-profile, memprof-use<profile-filename=FILE>, or both with a comma between."},
    {"o", OPTION_TEXT, FIELD(output), "FILE",
     "Where the module goes, unoptimised and without comments. The default is standard output."},
    {"disable-output", OPTION_SWITCH, FIELD(no_output), NULL, "Do not write the module."},
    {"pass-remarks", OPTION_TEXT, FIELD(remarks), "REGEX",
     "Print the remarks of the passes that match: " MEMPROF_PASS_NAME " or " SAMPLE_INLINE_PASS_NAME
     "."},
    {"debug-only", OPTION_COMMA_LIST, FIELD(sample.debug_types), "TYPES",
     "Trace sample-profile-matcher or sample-profile, as a build of LLVM with assertions does."},
    {"debug", OPTION_SWITCH, FIELD(sample.debug_all), NULL, "Trace both."},
    {"S f", OPTION_NO_EFFECT, 0, NULL, "The module is always written as text."},
    {"disable-verify verify-each", OPTION_NO_EFFECT, 0, NULL, "No verifier is run."},
    {"mtriple", OPTION_NO_EFFECT, 0, "TRIPLE", "The target is the one that the module names."},
    {0},
};

static const OptionGroup groups[] = {
    {"General", general_options},
    {"MemProf profiles", memprof_pass_options, FIELD(memprof)},
    {"MemProf hints", memprof_setting_options, FIELD(memprof.settings)},
    {"Sample profiles", sample_pass_options, FIELD(sample)},
    {"Stale sample profiles", sample_threshold_options, FIELD(sample.thresholds)},
    {"Inlining with sample profiles", inline_policy_options, FIELD(sample.inlining)},
    {0},
};

/* Tells each pass whether its remarks are wanted. */
static bool choose_remarks(Arena *arena, OptOptions *options, Diag *diag)
{
    if (options->remarks.len == 0)
        return true;
    regex_t pattern;
    if (regcomp(&pattern, str_c(arena, options->remarks), REG_EXTENDED | REG_NOSUB) != 0)
        return diag_fail(diag, "Invalid regular expression '%.*s' in -pass-remarks",
                         STR_ARG(options->remarks));
    options->sample.inline_remarks = regexec(&pattern, SAMPLE_INLINE_PASS_NAME, 0, NULL, 0) == 0;
    options->memprof.remarks = regexec(&pattern, MEMPROF_PASS_NAME, 0, NULL, 0) == 0;
    regfree(&pattern);
    return true;
}

/* A check expects a name's very bytes, as LLVM prints them. A terminal must not get those. */
static bool run_memprof(Arena *arena, const MemprofPassOptions *options, Str profile_path,
                        const IrModule *module, Diag *diag)
{
    Buf out = buf_new(arena);
    if (!memprof_pass_run(arena, options, profile_path, module, &out, diag))
        return false;
    buf_add(&diag->text,
            isatty(STDERR_FILENO) ? text_visible(arena, buf_str(&out)) : buf_str(&out));
    return true;
}

static bool run_pass(Arena *arena, const OptOptions *options, PipelinePass pass,
                     const IrModule *module, Buf *appendix, Diag *diag)
{
    return pass.kind == PASS_MEMPROF_USE
               ? run_memprof(arena, &options->memprof, pass.profile_path, module, diag)
               : sample_pass_run(arena, &options->sample, module, appendix, diag);
}

static bool write_module(Arena *arena, Str path, const IrModule *module, Str appendix, Diag *diag)
{
    Buf text = buf_new(arena);
    buf_reserve(&text, module->source.text.len + appendix.len + 1);
    ir_module_print(module, &text);
    buf_add(&text, appendix);
    int error = file_write_output(path, buf_str(&text));
    return !error || diag_fail(diag, "cannot write '%.*s': %s", STR_ARG(path), file_error(error));
}

static bool process(Arena *arena, const OptOptions *options, Pipeline pipeline,
                    const IrModule *module, Diag *diag)
{
    Buf appendix = buf_new(arena);
    vec_each (pass, &pipeline) {
        if (!run_pass(arena, options, *pass, module, &appendix, diag))
            return false;
    }
    diag_flush(diag);
    return options->no_output ||
           write_module(arena, options->output, module, buf_str(&appendix), diag);
}

static bool check_output(const OptOptions *options, Pipeline pipeline, Str module, Diag *diag)
{
    if (options->no_output)
        return true;
    vec_each (pass, &pipeline) {
        if (!diag_check_output(diag, options->output, pass->profile_path))
            return false;
    }
    return diag_check_output(diag, options->output, module) &&
           diag_check_output(diag, options->output, options->sample.profile_path) &&
           diag_check_output(diag, options->output, options->sample.remapping_path);
}

static bool run_with(Arena *arena, OptOptions *options, StrList operands, Diag *diag)
{
    if (operands.len > 1)
        return diag_fail(diag, "opt reads one module, but %zu were named; see 'profmatch report'",
                         operands.len);
    Str path = operands.len ? operands.items[0] : STR("-");
    Pipeline pipeline = {0};
    if (!pipeline_parse(arena, options->passes, &pipeline, diag) ||
        !choose_remarks(arena, options, diag) || !check_output(options, pipeline, path, diag))
        return false;
    IrModule module;
    bool ok = ir_module_read(arena, path, IR_READ_CALLS, &module, diag) &&
              process(arena, options, pipeline, &module, diag);
    ir_module_release(&module);
    return ok;
}

static int run_opt(Arena *arena, StrList args)
{
    OptOptions options = {.output = STR("-"),
                          .memprof.settings = memprof_settings_default(),
                          .sample = sample_pass_defaults()};
    ParsedOptions parsed = {0};
    int status;
    if (!options_parse_main(arena, &opt_command, args, &options, &parsed, &status))
        return status;
    options.sample.parsed = &parsed;
    Diag diag = diag_new(arena);
    bool ok = run_with(arena, &options, parsed.operands, &diag);
    diag_flush(&diag);
    return !ok;
}

const CommandSpec opt_command = {
    .name = "profmatch opt",
    .operands = "[MODULE]",
    .summary = "Match a profile against one module, and print what LLVM's opt would.",
    .description = "Reads LLVM IR text from MODULE or standard input. The diagnostics go to "
                   "standard error. The module passes through: nothing is inlined, and no weights "
                   "or hints are attached.",
    .style = STYLE_LLVM,
    .groups = groups,
    .run = run_opt,
};
