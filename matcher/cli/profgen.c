/* profmatch profgen: script -> samples -> counts by address -> records by probe -> profile. */
#include "base/file.h"
#include "matcher/cli/commands.h"
#include "matcher/cli/profgen_flags.h"
#include "matcher/profgen/counts_text.h"
#include "matcher/profgen/density.h"
#include "matcher/profgen/flat_profile.h"
#include "matcher/profgen/range_check.h"
#include "matcher/profgen/unwind.h"

typedef struct {
    Arena *arena;
    ProfgenSettings settings;
    Warnings warnings;
    Buf remarks; /* For standard output. */
    Binary binary;
    Counts counts;
} Generator;

static uint64_t base_of_written_counts(const Generator *generator)
{
    const Image *image = &generator->binary.image;
    if (!generator->settings.use_offset)
        return 0;
    return generator->settings.use_first_loaded_page ? image->first_loaded_page
                                                     : image_preferred_base(image);
}

static void count_samples(Generator *generator, Arena *scratch, const PerfSamples *samples)
{
    const Code *code = &generator->binary.code;
    PairCounts ranges = counts_sampled_ranges(scratch, samples);
    range_check(scratch, &generator->binary, &ranges, generator->warnings);
    generator->counts = samples->has_stacks
                            ? unwind_samples(generator->arena, code, samples,
                                             generator->settings.unwinding, generator->warnings)
                            : counts_without_contexts(generator->arena, code, samples, &ranges);
}

static bool count_script(Generator *generator, Arena *scratch, Lines *lines)
{
    ScriptOptions options = generator->settings.reading;
    options.mmap_log = generator->settings.show_mmap_events ? &generator->remarks : NULL;
    PerfSamples samples;
    if (!script_read(scratch, lines, &generator->binary, &options, &samples, generator->warnings))
        return false;
    count_samples(generator, scratch, &samples);
    return true;
}

/* The samples are the bulk of the memory, and are let go once they are counted. */
static bool obtain_counts(Generator *generator)
{
    const ProfgenSettings *settings = &generator->settings;
    Diag *diag = generator->warnings.diag;
    bool from_script = settings->script.len > 0;
    Arena scratch = {0};
    Lines lines;
    bool valid =
        lines_open(&scratch, from_script ? settings->script : settings->counts, &lines, diag) &&
        (from_script ? count_script(generator, &scratch, &lines)
                     : counts_read(generator->arena, &lines, &generator->binary.code,
                                   base_of_written_counts(generator), &generator->counts, diag));
    lines_close(&lines);
    arena_free(&scratch);
    return valid;
}

static bool build_profile(Generator *generator, SampleProfile *profile)
{
    Arena *arena = generator->arena;
    const ProfgenSettings *settings = &generator->settings;
    if (!generator->counts.has_contexts) {
        *profile =
            flat_profile_build(arena, &generator->binary, generator->counts.tables.items[0].value,
                               settings->every_function);
        return true;
    }
    Cuts cuts = {0};
    if (!context_profile_build(arena, &generator->binary, &generator->counts, &settings->contexts,
                               profile, &cuts, generator->warnings.diag))
        return false;
    if (settings->explain_truncation)
        cuts_explain(arena, &cuts, &generator->binary, generator->warnings.diag);
    return true;
}

static void judge_density(Generator *generator, const SampleProfile *profile)
{
    const ProfgenSettings *settings = &generator->settings;
    double density = density_measure(generator->arena, profile, settings->density_cutoff);
    density_warn(density, settings->wanted_density, generator->warnings);
    if (settings->show_density)
        buf_printf(&generator->remarks,
                   "Functions with density >= %.1f account for %.2f%% total sample counts.\n",
                   density, settings->density_cutoff * 100.0 / (double)SAMPLE_CUTOFF_SCALE);
}

static Str encode_profile(Generator *generator, SampleProfile *profile)
{
    SampleWriteOptions options = generator->settings.writing;
    if (options.format != SAMPLE_EXTBINARY && options.use_md5) {
        warn_always(generator->warnings,
                    "-use-md5 is ignored. Specify --format=extbinary to enable it");
        options.use_md5 = false;
    }
    if (options.format == SAMPLE_EXTBINARY && generator->settings.list_symbols) {
        vec_each (range, &generator->binary.functions.ranges)
            vec_push(generator->arena, &profile->symbols, range->function->name);
    }
    return sample_write(generator->arena, profile, &options);
}

static bool make_output(Generator *generator, Str *output)
{
    if (generator->settings.skip_symbolization) {
        *output = counts_write(generator->arena, &generator->binary.code,
                               base_of_written_counts(generator), &generator->counts);
        return true;
    }
    SampleProfile profile;
    if (!binary_load_probes(generator->arena, &generator->binary, &generator->counts,
                            generator->warnings.diag) ||
        !build_profile(generator, &profile))
        return false;
    finish_profile(generator->arena, &profile, &generator->settings.finishing);
    profile.traits.flow_sensitive = binary_is_flow_sensitive(&generator->binary);
    judge_density(generator, &profile);
    *output = encode_profile(generator, &profile);
    return true;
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
    Str inputs[] = {settings->binary, settings->debug_binary, settings->script, settings->counts};
    for (size_t i = 0; i < COUNT_OF(inputs); i++) {
        if (!diag_check_output(diag, output, inputs[i]))
            return false;
    }
    return str_is(output, "-") || check_written(output, file_check_replaceable(output), diag);
}

static bool generate(Generator *generator)
{
    const ProfgenSettings *settings = &generator->settings;
    Str output;
    return check_output(settings, generator->warnings.diag) &&
           binary_open(generator->arena, settings->binary, settings->debug_binary,
                       &generator->binary, generator->warnings) &&
           obtain_counts(generator) && make_output(generator, &output) &&
           write_output(settings->output, output, generator->warnings.diag);
}

static int run_profgen(Arena *arena, StrList args)
{
    Generator generator = {.arena = arena, .remarks = buf_new(arena)};
    int status;
    if (!profgen_flags_parse(arena, args, &generator.settings, &status))
        return status;
    Diag diag = diag_new(arena);
    generator.warnings = (Warnings){&diag, generator.settings.detailed_warnings, .at_once = true};
    bool generated = generate(&generator);
    bool remarked = write_output(STR("-"), buf_str(&generator.remarks), &diag);
    binary_close(&generator.binary);
    diag_flush(&diag);
    return generated && remarked ? 0 : 1;
}

const CommandSpec profgen_command = {
    .name = "profmatch profgen",
    .operands = "--binary=FILE --perfscript=FILE --output=FILE",
    .summary = "Turn perf samples of a binary with pseudo-probes into a sample profile.",
    .description = "Samples with call stacks give a profile with calling contexts; samples of "
                   "branches alone give one record for each function. The flags, the profile and "
                   "the warnings are those of llvm-profgen with --csspgo-preinliner=0.",
    .style = STYLE_LLVM,
    .groups = profgen_flag_groups,
    .run = run_profgen,
};
