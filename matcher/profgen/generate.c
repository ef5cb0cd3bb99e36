#include "matcher/profgen/generate.h"

#include "matcher/profgen/counts_text.h"
#include "matcher/profgen/line_context_profile.h"
#include "matcher/profgen/line_profile.h"
#include "matcher/profgen/perf_data.h"
#include "matcher/profgen/probe_profile.h"
#include "matcher/profgen/range_check.h"
#include "matcher/profgen/source_counts.h"
#include "matcher/profgen/unwind.h"
#include "matcher/profgen/vtable_reads.h"
#include "matcher/sample/read.h"

typedef struct {
    Arena *arena;
    Binary *binary;
    const GenerateOptions *options;
    Warnings warnings;
    Locations locations; /* Only for a binary that is not matched by probes. */
    Counts counts;
} Generator;

static Generator generator_new(Arena *arena, Binary *binary, const GenerateOptions *options,
                               Warnings warnings)
{
    return (Generator){arena, binary, options, warnings,
                       binary->uses_probes ? (Locations){0} : locations_new(arena, binary)};
}

static uint64_t base_of_written_counts(const Generator *generator)
{
    const Image *image = &generator->binary->image;
    if (!generator->options->use_offset)
        return 0;
    return generator->options->use_first_loaded_page ? image->first_loaded_page
                                                     : image_preferred_base(image);
}

static void group_by_source(Generator *generator, const Counts *by_stack)
{
    generator->counts = source_counts_from_stacks(generator->arena, &generator->locations, by_stack,
                                                  generator->options->contexts.limits);
}

/* For source lines, stacks are only shortened once the inlined calls are in them. */
static void unwind(Generator *generator, Arena *scratch, const PerfSamples *samples)
{
    const Code *code = &generator->binary->code;
    UnwindStatistics statistics;
    if (generator->binary->uses_probes) {
        generator->counts = unwind_samples(generator->arena, code, samples,
                                           generator->options->unwinding, &statistics);
    } else {
        Counts by_stack = unwind_samples(scratch, code, samples,
                                         (ContextLimits){0, CONTEXT_UNLIMITED}, &statistics);
        group_by_source(generator, &by_stack);
    }
    unwind_warn(&statistics, generator->counts.tables.len, generator->warnings);
}

static void count_samples(Generator *generator, Arena *scratch, const PerfSamples *samples)
{
    PairCounts ranges = counts_sampled_ranges(scratch, samples);
    range_check(scratch, generator->binary, &ranges, generator->warnings);
    if (samples->has_stacks)
        unwind(generator, scratch, samples);
    else
        generator->counts =
            counts_without_contexts(generator->arena, &generator->binary->code, samples, &ranges);
}

static bool read_samples(Generator *generator, Arena *scratch, PerfSamples *samples)
{
    const GenerateOptions *options = generator->options;
    if (options->input_kind == INPUT_PERF_DATA)
        return perf_data_read(scratch, options->input, generator->binary, &options->reading,
                              samples, generator->warnings);
    LineReader lines;
    bool valid = lines_open(scratch, options->input, &lines, generator->warnings.diag) &&
                 script_read(scratch, &lines, generator->binary, &options->reading, samples,
                             generator->warnings);
    lines_close(&lines);
    return valid;
}

static bool read_counts(Generator *generator, Arena *scratch)
{
    Diag *diag = generator->warnings.diag;
    Counts *counts = &generator->counts;
    LineReader lines;
    bool valid = lines_open(scratch, generator->options->input, &lines, diag) &&
                 counts_read(generator->arena, &lines, &generator->binary->code,
                             base_of_written_counts(generator), counts, diag);
    lines_close(&lines);
    if (valid && generator->binary->uses_probes && counts->contexts == CONTEXTS_OF_SOURCE)
        return diag_error(diag, &(Source){.name = lines.path}, (Str){0},
                          "the contexts are source lines, not probes; add --use-dwarf-correlation");
    if (valid && !generator->binary->uses_probes && counts->contexts == CONTEXTS_OF_CALLS)
        group_by_source(generator, counts);
    return valid;
}

/* The samples are the bulk of the memory, and are let go once they are counted. */
static bool obtain_counts(Generator *generator)
{
    Arena scratch = {0};
    PerfSamples samples;
    bool has_samples = generator->options->input_kind != INPUT_COUNTS;
    bool valid = has_samples ? read_samples(generator, &scratch, &samples)
                             : read_counts(generator, &scratch);
    if (valid && has_samples)
        count_samples(generator, &scratch, &samples);
    arena_free(&scratch);
    return valid;
}

bool generate_counts(Arena *arena, Binary *binary, const GenerateOptions *options, Str *text,
                     Warnings warnings)
{
    Generator generator = generator_new(arena, binary, options, warnings);
    if (!obtain_counts(&generator) || (generator.counts.contexts == CONTEXTS_OF_SOURCE &&
                                       !binary_check_dwarf(binary, warnings.diag)))
        return false;
    *text =
        counts_write(arena, &binary->code, base_of_written_counts(&generator), &generator.counts);
    return true;
}

/* Counts without contexts have just this one. */
static const CountTable *only_table(Generator *generator)
{
    return counts_table(generator->arena, &generator->counts, &(Context){0});
}

static bool build_by_probes(Generator *generator, SampleProfile *profile)
{
    Arena *arena = generator->arena;
    const GenerateOptions *options = generator->options;
    const Counts *counts = &generator->counts;
    Diag *diag = generator->warnings.diag;
    if (!binary_load_probes(arena, generator->binary, counts, diag))
        return false;
    if (counts->contexts == CONTEXTS_NONE) {
        *profile = probe_profile_build(arena, generator->binary, only_table(generator),
                                       options->every_function);
        return true;
    }
    Cuts cuts = {0};
    if (!probe_context_profile_build(arena, generator->binary, counts, &options->contexts, profile,
                                     &cuts, diag))
        return false;
    if (options->explain_truncation)
        cuts_explain(arena, &cuts, generator->binary, diag);
    return true;
}

static bool build_by_lines(Generator *generator, SampleProfile *profile)
{
    const Counts *counts = &generator->counts;
    if (counts->contexts != CONTEXTS_NONE)
        return line_context_profile_build(generator->arena, &generator->locations, counts, profile,
                                          generator->warnings.diag);
    *profile = line_profile_build(generator->arena, &generator->locations, only_table(generator),
                                  generator->options->every_function);
    return true;
}

/* A profile of zeros tells the compiler that everything is cold, so it is only made on request. */
static bool check_attributed(const Generator *generator, const SampleProfile *profile)
{
    vec_each (record, &profile->records) {
        if ((*record)->total > 0 || (*record)->head > 0 || generator->options->every_function)
            return true;
    }
    return diag_error(generator->warnings.diag, &(Source){.name = generator->options->input},
                      (Str){0}, "no sample can be attributed: none covers code of %.*s that has %s",
                      STR_ARG(generator->binary->image.path),
                      generator->binary->uses_probes ? "a probe" : "debug information");
}

static bool add_vtables(Generator *generator, SampleProfile *profile)
{
    Diag *diag = generator->warnings.diag;
    if (generator->options->memory_loads.len == 0)
        return true;
    if (profile->traits.has_contexts || profile->traits.probe_based)
        return diag_fail(
            diag, "Symbolizing vtables from data access profiles is not yet supported for "
                  "context-sensitive perf traces or when pseudo-probe based mapping is enabled. "
                  "Add --ignore-stack-samples and --use-dwarf-correlation.");
    LineReader lines;
    bool valid = lines_open(generator->arena, generator->options->memory_loads, &lines, diag) &&
                 vtable_reads_add(generator->arena, &lines, &generator->locations,
                                  generator->options->reading.mapping, profile, diag);
    lines_close(&lines);
    return valid;
}

/* DWARF is checked before the samples, which can take minutes, and again once its lines are read.
 */
static bool build_profile(Generator *generator, SampleProfile *profile)
{
    const Binary *binary = generator->binary;
    Diag *diag = generator->warnings.diag;
    bool built = binary->uses_probes
                     ? obtain_counts(generator) && build_by_probes(generator, profile)
                     : binary_check_dwarf(binary, diag) && obtain_counts(generator) &&
                           build_by_lines(generator, profile) && binary_check_dwarf(binary, diag);
    if (!built || !add_vtables(generator, profile) || !check_attributed(generator, profile))
        return false;
    finish_counts(profile, generator->options->recompute_totals);
    return true;
}

static bool read_profile(Generator *generator, SampleProfile *profile)
{
    Str path = generator->options->input;
    SampleFile file;
    SampleError error;
    if (!sample_read(generator->arena, path, (SampleReadOptions){.pass = SAMPLE_PASS_LAST}, &file,
                     &error))
        return sample_error_report(generator->warnings.diag, path, &error,
                                   SAMPLE_WORDS_OF_PROFDATA);
    *profile = file.profile;
    return true;
}

bool generate_profile(Arena *arena, Binary *binary, const GenerateOptions *options,
                      SampleProfile *profile, Warnings warnings)
{
    Generator generator = generator_new(arena, binary, options, warnings);
    if (!(options->input_kind == INPUT_PROFILE ? read_profile : build_profile)(&generator, profile))
        return false;
    finish_profile(arena, profile, &options->finishing);
    profile->traits.flow_sensitive |= binary_is_flow_sensitive(binary);
    return true;
}
