#include "base/file.h"
#include "matcher/cli/commands.h"
#include "matcher/cli/profgen_flags.h"
#include "matcher/profgen/density.h"
#include "matcher/sample/losses.h"

typedef struct {
    Arena *arena;
    ProfgenSettings settings;
    Warnings warnings;
    Buf printed; /* For standard output. */
    Binary binary;
} Profgen;

static void report_density(Profgen *run, const SampleProfile *profile)
{
    const ProfgenSettings *settings = &run->settings;
    double density = density_measure(run->arena, profile, settings->density_cutoff);
    density_warn(density, settings->wanted_density, run->warnings);
    if (settings->show_density)
        buf_printf(&run->printed,
                   "Functions with density >= %.1f account for %.2f%% total sample counts.\n",
                   density, settings->density_cutoff * 100.0 / (double)SAMPLE_CUTOFF_SCALE);
}

static bool encode_profile(Profgen *run, SampleProfile *profile, Str *output)
{
    SampleWriteOptions options = run->settings.writing;
    if (options.format != SAMPLE_EXTBINARY && options.use_md5)
        warn_always(run->warnings, "-use-md5 is ignored. Specify --format=extbinary to enable it");
    if (options.format == SAMPLE_BINARY &&
        (profile->traits.probe_based || profile->traits.has_contexts))
        return diag_fail(run->warnings.diag,
                         "--format=binary cannot hold probes or contexts; use extbinary or text");
    if (options.format == SAMPLE_EXTBINARY && run->settings.list_symbols) {
        vec_each (range, &run->binary.functions.ranges)
            vec_push(run->arena, &profile->symbols, range->function->name);
    }
    StrList losses = sample_losses(run->arena, profile, options.format);
    vec_each (loss, &losses)
        warn_always(run->warnings, "%.*s; --format=extbinary loses nothing", STR_ARG(*loss));
    sample_keep_everything(profile, &options);
    options.vtables &= run->settings.keep_vtables;
    *output = sample_write(run->arena, profile, &options);
    return true;
}

static bool make_output(Profgen *run, Str *output)
{
    GenerateOptions options = run->settings.generating;
    options.reading.mmap_log = run->settings.show_mmap_events ? &run->printed : NULL;
    if (run->settings.skip_symbolization)
        return generate_counts(run->arena, &run->binary, &options, output, run->warnings);
    SampleProfile profile;
    if (!generate_profile(run->arena, &run->binary, &options, &profile, run->warnings))
        return false;
    report_density(run, &profile);
    return encode_profile(run, &profile, output);
}

static bool check_written(Str path, int error, Diag *diag)
{
    return !error || diag_error(diag, &(Source){.name = path}, (Str){0}, "cannot write: %s",
                                file_error(error));
}

static bool write_output(Str path, Str data, Diag *diag)
{
    diag_flush(diag);
    return check_written(path, file_write_output(path, data), diag);
}

/* Asked first, as reading a script can take minutes. */
static bool check_output(const ProfgenSettings *settings, Diag *diag)
{
    Str output = settings->output;
    Str inputs[] = {settings->binary.path, settings->binary.debug_path, settings->generating.input,
                    settings->generating.memory_loads};
    for (size_t i = 0; i < COUNT_OF(inputs); i++) {
        if (!diag_check_output(diag, output, inputs[i]))
            return false;
    }
    return str_is(output, "-") || check_written(output, file_check_replaceable(output), diag);
}

/* These inputs are only known once the binary is open. */
static bool check_split_files(const Profgen *run)
{
    vec_each (path, &run->binary.dwarf.split.paths) {
        if (!diag_check_output(run->warnings.diag, run->settings.output, *path))
            return false;
    }
    return true;
}

static bool generate(Profgen *run)
{
    const ProfgenSettings *settings = &run->settings;
    Diag *diag = run->warnings.diag;
    if (settings->disassemble)
        return binary_open(run->arena, &settings->binary, &run->binary, run->warnings) &&
               disassembly_write(&run->printed, &run->binary, &settings->listing, diag);
    Str output = {0};
    return check_output(settings, diag) &&
           binary_open(run->arena, &settings->binary, &run->binary, run->warnings) &&
           check_split_files(run) && make_output(run, &output) &&
           write_output(settings->output, output, diag);
}

static int run_profgen(Arena *arena, StrList args)
{
    Profgen run = {.arena = arena, .printed = buf_new(arena)};
    int status;
    if (!profgen_flags_parse(arena, args, &run.settings, &status))
        return status;
    Diag diag = diag_new(arena);
    run.warnings = (Warnings){&diag, run.settings.detailed_warnings, .at_once = true};
    bool generated = generate(&run);
    bool printed = write_output(STR("-"), buf_str(&run.printed), &diag);
    binary_close(&run.binary);
    diag_flush(&diag);
    return generated && printed ? 0 : 1;
}

const CommandSpec profgen_command = {
    .name = "profmatch profgen",
    .operands = "--binary=FILE --perfscript=FILE --output=FILE",
    .summary = "Turn perf samples of a binary into a sample profile.",
    .description =
        "The profile is by pseudo-probes if the binary has them, and else by source lines. "
        "Samples with call stacks give a profile with calling contexts; samples of "
        "branches alone give one record for each function. The flags, the profile and "
        "the warnings are those of llvm-profgen with --csspgo-preinliner=0.",
    .style = STYLE_LLVM,
    .groups = profgen_flag_groups,
    .run = run_profgen,
};
