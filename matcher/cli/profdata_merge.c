#include "base/file.h"
#include "base/text.h"
#include "matcher/cli/commands.h"
#include "matcher/cli/profdata_files.h"
#include "matcher/cli/profdata_merge_options.h"
#include "matcher/sample/filter.h"
#include "matcher/sample/layout.h"
#include "matcher/sample/losses.h"
#include "matcher/sample/sum.h"

typedef struct {
    Arena *arena;
    MergeOptions options;
    ParsedOptions parsed;
    ProfdataInputs inputs;
    SampleProfile profile;
    Diag diag;
} Merge;

static bool read_renaming(Merge *merge, SampleRenaming *renaming)
{
    Source source;
    return profdata_read(merge->arena, merge->options.renaming_file, &source, &merge->diag) &&
           sample_renaming_parse(merge->arena, &source, renaming, &merge->diag);
}

static bool add_input(Merge *merge, SampleSum *sum, const ProfdataInput *input)
{
    SampleError error;
    SampleSumResult result = sample_sum_add(sum, input->path, input->weight, &error, &merge->diag);
    if (result != SAMPLE_SUM_UNREADABLE)
        return result == SAMPLE_SUM_ADDED;
    if (merge->options.failure_mode == FAIL_IF_ANY)
        return sample_error_report(&merge->diag, input->path, &error, SAMPLE_WORDS_OF_PROFDATA);
    sample_error_warn(&merge->diag, input->path, &error);
    return !file_output_replaces(merge->options.output, input->path) ||
           diag_fail(&merge->diag, "the output would replace '%.*s', which could not be merged",
                     STR_ARG(input->path));
}

static bool add_inputs(Merge *merge)
{
    SampleRenaming renaming = {0};
    SampleSum sum = {.arena = merge->arena, .options = merge->options.read};
    if (merge->options.renaming_file.len > 0) {
        if (!read_renaming(merge, &renaming))
            return false;
        sum.renaming = &renaming;
    }
    vec_each (input, &merge->inputs)
        if (!add_input(merge, &sum, input))
            return false;
    if (sum.files == 0 && merge->options.failure_mode == FAIL_IF_ALL)
        return diag_fail(&merge->diag, "no profile can be merged");
    sample_sum_finish(&sum, &merge->diag);
    merge->profile = sum.profile;
    return true;
}

static bool trim_cold_contexts(Merge *merge)
{
    SampleTrimOptions trim = merge->options.trim;
    trim.merge &= merge->profile.traits.has_contexts;
    if (!trim.trim && !trim.merge)
        return true;
    if (!merge->options.has_cold_count) {
        const SampleSummary *summary =
            sample_summarize(merge->arena, &merge->profile, merge->options.write.summary_scope);
        const SampleCutoff *cutoff = sample_summary_at(summary, merge->options.cold_cutoff);
        if (!cutoff)
            return diag_fail(&merge->diag, "--profile-summary-cutoff-cold must be at most %d",
                             SAMPLE_CUTOFF_COLD);
        trim.cold_count = cutoff->min_count;
    }
    sample_trim_cold(merge->arena, &merge->profile, trim);
    return true;
}

static void convert_layout(Merge *merge)
{
    SampleProfile *profile = &merge->profile;
    if (merge->options.layout == LAYOUT_FLAT)
        *profile = sample_flatten(merge->arena, profile);
    else if (merge->options.layout == LAYOUT_NEST && profile->traits.has_contexts)
        *profile = sample_nest(merge->arena, profile, merge->options.merged_bases);
}

static bool filter_functions(Merge *merge)
{
    Str wanted = merge->options.wanted, unwanted = merge->options.unwanted;
    size_t before = merge->profile.records.len;
    if (wanted.len == 0 && unwanted.len == 0)
        return true;
    if (!sample_filter(merge->arena, &merge->profile, wanted, unwanted, &merge->diag))
        return false;
    buf_printf(&merge->diag.text, "%zu of %zu functions in the original profile are filtered.\n",
               before - merge->profile.records.len, before);
    return true;
}

static bool check_format(Merge *merge)
{
    SampleFormat format = merge->options.write.format;
    SampleTraits traits = merge->profile.traits;
    if (format == SAMPLE_GCC ||
        (format == SAMPLE_BINARY && (traits.has_contexts || traits.probe_based)))
        return diag_fail(&merge->diag,
                         "%.*s: Profile encoding format unsupported for writing operations",
                         STR_ARG(merge->options.output));
    return true;
}

static bool gather_symbols(Merge *merge)
{
    Source list = {0};
    if (merge->options.drop_symbols)
        merge->profile.symbols.len = 0;
    if (merge->options.symbol_file.len > 0 &&
        !profdata_read(merge->arena, merge->options.symbol_file, &list, &merge->diag))
        return false;
    for (Str rest = str_skip_bom(list.text); rest.len > 0;) {
        Str symbol = str_trim(str_take_line(&rest));
        if (str_find_byte(symbol, '\0') != STR_NOT_FOUND)
            return diag_error(&merge->diag, &list, symbol, "a symbol cannot hold a NUL byte");
        if (symbol.len > 0)
            vec_push(merge->arena, &merge->profile.symbols, symbol);
    }
    return true;
}

static void warn_if_ignored(Diag *diag, bool given, const char *flag)
{
    if (given)
        diag_warning(diag, NULL, (Str){0}, "-%s is ignored. Specify -extbinary to enable it", flag);
}

static void warn_of_ignored_flags(Merge *merge)
{
    const SampleWriteOptions *write = &merge->options.write;
    if (write->format == SAMPLE_EXTBINARY)
        return;
    warn_if_ignored(&merge->diag, write->split_layout && write->format == SAMPLE_BINARY,
                    "split-layout");
    if (merge->profile.symbols.len > 0)
        diag_warning(&merge->diag, NULL, (Str){0},
                     "Profile Symbol list is not empty but the output format is not ExtBinary "
                     "format. The list will be lost in the output. ");
    warn_if_ignored(&merge->diag, write->compress, "compress-all-section");
    warn_if_ignored(&merge->diag, write->use_md5, "use-md5");
    warn_if_ignored(&merge->diag, write->partial, "gen-partial-profile");
}

static bool output_replaces_profile(const Merge *merge)
{
    vec_each (input, &merge->inputs) {
        if (file_output_replaces(merge->options.output, input->path))
            return true;
    }
    return false;
}

/* A format that holds less may be asked for, as text is for reading. It is refused where the loss
 * would be for good, and where the file would be of no use to anyone. */
static bool check_losses(Merge *merge)
{
    SampleFormat format = merge->options.write.format;
    StrList losses = sample_losses(merge->arena, &merge->profile, format);
    /* Text never has the mark, so whoever gave that flag knows to give it again. */
    if (merge->profile.traits.flow_sensitive && !merge->options.read.text_is_flow_sensitive)
        vec_push(merge->arena, &losses,
                 STR("the mark of flow-sensitive discriminators is left out"));
    bool loses_symbols = merge->profile.symbols.len > 0 && !merge->options.drop_symbols;
    if (format == SAMPLE_EXTBINARY || (losses.len == 0 && !loses_symbols))
        return true;
    if (format == SAMPLE_BINARY && merge->profile.traits.md5_names)
        return diag_fail(&merge->diag, "--binary cannot hold MD5 names; use --extbinary");
    vec_each (loss, &losses)
        diag_warning(&merge->diag, NULL, (Str){0}, "%.*s; --extbinary loses nothing",
                     STR_ARG(*loss));
    return !output_replaces_profile(merge) ||
           diag_fail(&merge->diag, "the output would replace an input with less than it holds");
}

/* The partial mark and the vtables are dropped only by setting their flags to false. */
static SampleWriteOptions options_that_keep_all(const Merge *merge)
{
    SampleWriteOptions given = merge->options.write, options = given;
    sample_keep_everything(&merge->profile, &options);
    if (options_count(&merge->parsed, "gen-partial-profile") > 0)
        options.partial = given.partial;
    if (options_count(&merge->parsed, "extbinary-write-vtable-type-prof") > 0)
        options.vtables = given.vtables;
    return options;
}

static bool write_profile(Merge *merge)
{
    const MergeOptions *options = &merge->options;
    SampleWriteOptions write = options_that_keep_all(merge);
    Str file;
    warn_of_ignored_flags(merge);
    if (options->size_limit == 0)
        file = sample_write(merge->arena, &merge->profile, &write);
    else if (!sample_write_within(merge->arena, &merge->profile, &write, options->size_limit,
                                  &file))
        return diag_fail(&merge->diag, "Too much profile data");
    return profdata_write(options->output, file, &merge->diag);
}

static bool merge_samples(Merge *merge)
{
    if (!add_inputs(merge) || !trim_cold_contexts(merge))
        return false;
    convert_layout(merge);
    return filter_functions(merge) && check_format(merge) && check_losses(merge) &&
           gather_symbols(merge) && write_profile(merge);
}

/* The first flag given that only applies to sample profiles, or NULL. */
static const char *flag_for_samples(const MergeOptions *options)
{
    return options->write.format == SAMPLE_TEXT  ? "text"
           : options->write.format == SAMPLE_GCC ? "gcc"
           : options->renaming_file.len > 0      ? "remapping-file"
           : options->wanted.len > 0             ? "function"
           : options->unwanted.len > 0           ? "no-function"
                                                 : NULL;
}

static bool merge_memprof(Merge *merge)
{
    Source *sources = NEW_ARRAY(merge->arena, Source, merge->inputs.len);
    for (size_t i = 0; i < merge->inputs.len; i++)
        if (!profdata_read_memprof(merge->arena, merge->inputs.items[i].path, &sources[i],
                                   &merge->diag))
            return false;
    const char *flag = flag_for_samples(&merge->options);
    if (flag)
        return diag_fail(&merge->diag, "--%s is only for sample profiles", flag);
    Buf out = buf_new(merge->arena);
    return memprof_merge(merge->arena, sources, merge->inputs.len, &merge->options.memprof, &out,
                         &merge->diag) &&
           profdata_write(merge->options.output, buf_str(&out), &merge->diag);
}

static bool list_inputs(Merge *merge)
{
    Buf out = buf_new(merge->arena);
    vec_each (input, &merge->inputs) {
        buf_add_u64(&out, input->weight);
        buf_add_byte(&out, ',');
        text_add_visible(&out, input->path);
        buf_add_byte(&out, '\n');
    }
    return profdata_write(STR("-"), buf_str(&out), &merge->diag);
}

/* The output may be one of the profiles, since it holds what they held. */
static bool check_output(Merge *merge)
{
    const MergeOptions *options = &merge->options;
    return diag_check_output(&merge->diag, options->output, options->input_list) &&
           diag_check_output(&merge->diag, options->output, options->renaming_file) &&
           diag_check_output(&merge->diag, options->output, options->symbol_file);
}

static int run_merge(Arena *arena, StrList args)
{
    Merge merge = {.arena = arena, .options = merge_default_options(), .diag = diag_new(arena)};
    MergeOptions *options = &merge.options;
    int status;
    if (!options_parse_main(arena, &profdata_merge_command, args, options, &merge.parsed, &status))
        return status;
    options->has_cold_count = options_count(&merge.parsed, "profile-summary-cold-count") > 0;
    if (!options->contextless_summary)
        options->write.summary_scope = SAMPLE_SUMMARY_BY_RECORD;
    bool done = check_output(&merge) &&
                profdata_gather_inputs(arena, merge.parsed.operands, options->weighted_inputs,
                                       options->input_list, &merge.inputs, &merge.diag) &&
                (options->list_inputs             ? list_inputs(&merge)
                 : options->kind == MERGE_SAMPLES ? merge_samples(&merge)
                                                  : merge_memprof(&merge));
    diag_flush(&merge.diag);
    return !done;
}

const CommandSpec profdata_merge_command = {
    .name = "profmatch profdata merge",
    .operands = "[FLAGS] FILE...",
    .summary = "Add up, convert and trim profiles, as llvm-profdata merge does.",
    .description = "An input is a file in any format, a folder of such files, or - for standard "
                   "input. Without --sample, the inputs are MemProf profiles in YAML or indexed "
                   "form, and the output is indexed.",
    .style = STYLE_LLVM,
    .groups = merge_option_groups,
    .run = run_merge,
};
