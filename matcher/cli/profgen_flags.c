#include "matcher/cli/profgen_flags.h"

#include "matcher/cli/commands.h"

enum { DEFAULT_DENSITY = 50 };

/* The settings, and the flags that take more than one step to become settings. */
typedef struct {
    ProfgenSettings settings;
    Str inputs[INPUT_KINDS];
    Str longest_cycle, depth, unwound_depth;
    bool infer_missing_frames, preinliner;
    uint32_t longest_tail_chain;
} Flags;

#define FLAG(field) offsetof(Flags, field)
#define SETTING(field) offsetof(Flags, settings.field)
#define STEP(field) offsetof(Flags, settings.generating.field)

static const Option binary_flags[] = {
    {"binary", OPTION_TEXT, SETTING(binary.path), "FILE",
     "The profiled x86-64 program or shared library, built with -g."},
    {"debug-binary", OPTION_TEXT, SETTING(binary.debug_path), "FILE",
     "Take DWARF from this file, and also the symbols and probes if the binary is stripped."},
    {"dwp", OPTION_TEXT, SETTING(binary.package_path), "FILE",
     "The package of split DWARF. The default is the binary's name with .dwp added."},
    {"use-dwarf-correlation", OPTION_SWITCH, SETTING(binary.ignore_probes), NULL,
     "Make a profile of source lines even though the binary has pseudo-probes."},
    {"load-function-from-symbol", OPTION_SWITCH, SETTING(binary.use_symbols), NULL,
     "With probes, take the functions that DWARF lacks from the symbols. On by default."},
    {"kernel", OPTION_SWITCH, STEP(reading.mapping.is_kernel), NULL,
     "The binary is the Linux kernel, vmlinux."},
    {0},
};

static const Option input_flags[] = {
    {"perfscript ps", OPTION_TEXT, FLAG(inputs[INPUT_SCRIPT]), "FILE",
     "The output of 'perf script --show-mmap-events -F ip,brstack'; - is standard input."},
    {"perfdata pd", OPTION_TEXT, FLAG(inputs[INPUT_PERF_DATA]), "FILE",
     "Instead of a script, the output of 'perf record -b'. Needs perf on PATH."},
    {"unsymbolized-profile up", OPTION_TEXT, FLAG(inputs[INPUT_COUNTS]), "FILE",
     "Instead of a script, the counts that --skip-symbolization wrote."},
    {"llvm-sample-profile", OPTION_TEXT, FLAG(inputs[INPUT_PROFILE]), "FILE",
     "Instead of a script, a profile to trim, merge and nest."},
    {"data-access-perftrace", OPTION_TEXT, STEP(memory_loads), "FILE",
     "Also count vtables, from the sampled loads that 'perf report -D' printed."},
    {"pid", OPTION_U32, STEP(reading.mapping.pid), "N", "Use only the samples of this process."},
    {"ignore-stack-samples", OPTION_SWITCH, STEP(reading.ignore_stacks), NULL,
     "Make a profile without contexts even though the samples have call stacks."},
    {0},
};

static const Option output_flags[] = {
    {"output o", OPTION_TEXT, SETTING(output), "FILE",
     "Where the profile goes; - is standard output."},
    {"format", OPTION_CHOICE, SETTING(writing.format), "extbinary|binary|text",
     "The profile's encoding; extbinary by default. The older binary one cannot hold probes or "
     "contexts."},
    {"use-md5", OPTION_SWITCH, SETTING(writing.use_md5), NULL,
     "Write MD5 hashes instead of names, in extbinary."},
    {"populate-profile-symbol-list", OPTION_SWITCH, SETTING(list_symbols), NULL,
     "List all of the binary's functions, in extbinary."},
    {"extbinary-write-vtable-type-prof", OPTION_SWITCH, SETTING(keep_vtables), NULL,
     "Write the counts of vtables, in extbinary. On by default."},
    {"fill-zero-for-all-funcs", OPTION_SWITCH, STEP(every_function), NULL,
     "Without contexts, also list the functions that have no samples."},
    {"mark-all-context-preinlined", OPTION_SWITCH, STEP(finishing.mark_preinlined), NULL,
     "Ask the compiler to inline every inlinee of the profile."},
    {"update-total-samples", OPTION_SWITCH, STEP(recompute_totals), NULL,
     "Make each total the sum of the record's lines and inlinees."},
    {"skip-symbolization", OPTION_SWITCH, SETTING(skip_symbolization), NULL,
     "Write the counts of address ranges and branches instead of a profile."},
    {"use-offset", OPTION_SWITCH, STEP(use_offset), NULL,
     "In those counts, addresses are relative to the first executable segment. On by default."},
    {"use-first-loadable-segment-as-base", OPTION_SWITCH, STEP(use_first_loaded_page), NULL,
     "Make them relative to the first loadable segment instead."},
    {0},
};

static const Option context_flags[] = {
    {"compress-recursion", OPTION_TEXT, FLAG(longest_cycle), "N",
     "Fold recursions of up to N frames. The default, -1, folds all."},
    {"csprof-max-context-depth", OPTION_TEXT, FLAG(depth), "N",
     "Keep the innermost N callers. The default, -1, keeps all."},
    {"csprof-max-unsymbolized-context-depth", OPTION_TEXT, FLAG(unwound_depth), "N",
     "Keep the innermost N call instructions, before inlined calls are added."},
    {"infer-missing-frames", OPTION_SWITCH, FLAG(infer_missing_frames), NULL,
     "Put back the frames of tail calls where only one chain of them fits. On by default."},
    {"max-search-depth", OPTION_U32, FLAG(longest_tail_chain), "N",
     "Consider only chains of up to N tail calls."},
    {"gen-cs-nested-profile", OPTION_SWITCH, STEP(finishing.nest), NULL,
     "Write contexts as inlinees of their callers. On by default."},
    {"generate-merged-base-profiles", OPTION_SWITCH, STEP(finishing.merged_bases), NULL,
     "Also add each nested context to its function's own record."},
    {"csspgo-preinliner", OPTION_SWITCH, FLAG(preinliner), NULL,
     "Accepted only as --csspgo-preinliner=0: there is no pre-inliner."},
    {0},
};

static const Option cold_flags[] = {
    {"csprof-merge-cold-context", OPTION_SWITCH, STEP(finishing.merge_cold), NULL,
     "Merge the contexts that are not hot by their innermost frames. On by default."},
    {"csprof-max-cold-context-depth", OPTION_U32, STEP(finishing.cold_frames), "N",
     "How many frames those keep; 1 by default.", 1},
    {"trim-cold-profile", OPTION_SWITCH, STEP(finishing.trim_cold), NULL,
     "Drop the contexts that are not hot or, without contexts, the cold functions."},
    {"profile-summary-cutoff-hot", OPTION_U32, STEP(finishing.hot.cutoff), "N",
     "Hot counts make up N millionths of all; 990000 by default."},
    {"profile-summary-cutoff-cold", OPTION_U32, STEP(finishing.cold.cutoff), "N",
     "Counts that are not cold make up N millionths of all; 999999 by default."},
    {"profile-summary-hot-count", OPTION_U64, STEP(finishing.hot.count), "N",
     "A total of N or more is hot."},
    {"profile-summary-cold-count", OPTION_U64, STEP(finishing.cold.count), "N",
     "A total below N is cold."},
    {0},
};

static const Option diagnostic_flags[] = {
    {"explain-truncation", OPTION_SWITCH, STEP(explain_truncation), NULL,
     "List each call that cuts contexts because it has no probe, with the samples affected."},
    {"show-detailed-warning", OPTION_SWITCH, SETTING(detailed_warnings), NULL,
     "Name the addresses behind each summary warning."},
    {"show-mmap-events", OPTION_SWITCH, SETTING(show_mmap_events), NULL,
     "Print where each file was loaded."},
    {"show-density", OPTION_SWITCH, SETTING(show_density), NULL,
     "Print the profile's density: the samples for each line of its hot records."},
    {"profile-density-threshold", OPTION_REAL, SETTING(wanted_density), "NUMBER",
     "Warn if the density is lower; 50 by default."},
    {"profile-density-cutoff-hot", OPTION_U32, SETTING(density_cutoff), "N",
     "For the density, hot records hold N millionths of the samples; 990000 by default."},
    {"color", OPTION_NO_EFFECT, 0, NULL, "Messages are never coloured."},
    {0},
};

static const Option disassembly_flags[] = {
    {"show-disassembly-only", OPTION_SWITCH, SETTING(disassemble), NULL,
     "Print the binary's code, and read no samples."},
    {"disassemble-functions", OPTION_COMMA_LIST, SETTING(listing.symbols), "SYMBOLS",
     "Print only the code of these."},
    {"show-source-locations", OPTION_SWITCH, SETTING(listing.show_locations), NULL,
     "Add each instruction's line within its function, and the calls that inlined it."},
    {"show-pseudo-probe", OPTION_SWITCH, SETTING(listing.show_probes), NULL, "Add the probes."},
    {"show-canonical-fname", OPTION_SWITCH, SETTING(listing.profile_names), NULL,
     "Name functions as a profile does, without suffixes such as .llvm.7."},
    {"x86-asm-syntax", OPTION_CHOICE, SETTING(listing.syntax), "att|intel",
     "The syntax; att by default."},
    {0},
};

static const Option refused_flags[] = {
    {"csspgo-replay-preinline use-context-cost-for-preinliner "
     "csspgo-preinliner-multiplier-for-previous-inlining sample-profile-cold-inline-threshold "
     "sample-profile-hot-inline-threshold sample-profile-inline-growth-limit "
     "sample-profile-inline-limit-min sample-profile-inline-limit-max",
     OPTION_REFUSED, 0, NULL, "It serves the pre-inliner, which profmatch leaves out."},
    {0},
};

const OptionGroup profgen_flag_groups[] = {
    {"The binary", binary_flags},
    {"Samples", input_flags},
    {"Output", output_flags},
    {"Contexts", context_flags},
    {"Cold code", cold_flags},
    {"Diagnostics", diagnostic_flags},
    {"Disassembly", disassembly_flags},
    {"Not supported", refused_flags},
    {0},
};

static const Flags defaults = {
    .settings = {.binary.use_symbols = true,
                 .keep_vtables = true,
                 .generating = {.finishing = {.hot.cutoff = SAMPLE_CUTOFF_HOT,
                                              .cold.cutoff = SAMPLE_CUTOFF_COLD,
                                              .merge_cold = true,
                                              .cold_frames = 1,
                                              .nest = true},
                                .use_offset = true},
                 .wanted_density = DEFAULT_DENSITY,
                 .density_cutoff = SAMPLE_CUTOFF_HOT},
    .infer_missing_frames = true,
    .longest_tail_chain = UINT32_MAX,
};

static bool check_files(const ProfgenSettings *settings, StrList operands, Diag *diag)
{
    if (operands.len > 0)
        return diag_fail(diag, "unexpected argument '%.*s'; every file is given with a flag",
                         STR_ARG(operands.items[0]));
    if (settings->binary.path.len == 0)
        return diag_fail(diag, "no binary was given; use --binary=FILE");
    if (settings->output.len == 0 && !settings->disassemble)
        return diag_fail(diag, "no output was given; use --output=FILE");
    return true;
}

static bool choose_input(Flags *flags, Diag *diag)
{
    GenerateOptions *options = &flags->settings.generating;
    size_t given = 0;
    for (InputKind kind = 0; kind < INPUT_KINDS; kind++) {
        if (flags->inputs[kind].len == 0)
            continue;
        options->input_kind = kind;
        options->input = flags->inputs[kind];
        given++;
    }
    return given == 1 || flags->settings.disassemble ||
           diag_fail(diag, "give exactly one of --perfscript, --perfdata, --unsymbolized-profile "
                           "and --llvm-sample-profile");
}

static bool check_requests(const Flags *flags, Diag *diag)
{
    const ProfgenSettings *settings = &flags->settings;
    const GenerateOptions *options = &settings->generating;
    if (flags->preinliner)
        return diag_fail(diag, "--csspgo-preinliner is not supported: the pre-inliner guesses at "
                               "the optimiser's decisions, and profmatch leaves it out");
    if (settings->listing.show_locations && !settings->disassemble)
        return diag_fail(diag, "--show-source-locations needs --show-disassembly-only");
    if (options->explain_truncation && settings->skip_symbolization)
        return diag_fail(diag, "--explain-truncation needs the probes, which --skip-symbolization "
                               "does not consult");
    if (options->input_kind == INPUT_PROFILE && settings->skip_symbolization)
        return diag_fail(diag,
                         "--skip-symbolization needs addresses, which a profile does not have");
    if (options->memory_loads.len > 0 &&
        (settings->skip_symbolization || options->input_kind == INPUT_PROFILE))
        return diag_fail(
            diag, "--data-access-perftrace only serves to make a profile from samples or counts");
    if (MAX_OF(options->finishing.hot.cutoff, options->finishing.cold.cutoff) > SAMPLE_CUTOFF_COLD)
        return diag_fail(diag, "a --profile-summary-cutoff must be at most %d", SAMPLE_CUTOFF_COLD);
    return true;
}

static bool parse_limit(const char *flag, Str text, size_t *limit, Diag *diag)
{
    uint32_t number;
    *limit = CONTEXT_UNLIMITED;
    if (!text.ptr || str_is(text, "-1"))
        return true;
    if (!str_to_u32(text, &number))
        return diag_fail(diag, "--%s takes a number of frames, or -1 for no limit, not '%.*s'",
                         flag, STR_ARG(text));
    *limit = number;
    return true;
}

static bool parse_limits(Flags *flags, Diag *diag)
{
    GenerateOptions *options = &flags->settings.generating;
    ContextLimits *limits = &options->contexts.limits;
    size_t unwound_depth;
    if (!parse_limit("compress-recursion", flags->longest_cycle, &limits->longest_cycle, diag) ||
        !parse_limit("csprof-max-context-depth", flags->depth, &limits->depth, diag) ||
        !parse_limit("csprof-max-unsymbolized-context-depth", flags->unwound_depth, &unwound_depth,
                     diag))
        return false;
    options->unwinding =
        (ContextLimits){limits->longest_cycle, MIN_OF(unwound_depth, limits->depth)};
    options->contexts.longest_tail_chain =
        flags->infer_missing_frames ? flags->longest_tail_chain : 0;
    return true;
}

bool profgen_flags_parse(Arena *arena, StrList args, ProfgenSettings *settings, int *status)
{
    Flags flags = defaults;
    ParsedOptions parsed = {0};
    if (!options_parse_main(arena, &profgen_command, args, &flags, &parsed, status))
        return false;
    Diag diag = diag_new(arena);
    bool valid = check_files(&flags.settings, parsed.operands, &diag) &&
                 choose_input(&flags, &diag) && check_requests(&flags, &diag) &&
                 parse_limits(&flags, &diag);
    diag_flush(&diag);
    *settings = flags.settings;
    GenerateOptions *options = &settings->generating;
    options->reading.mapping.one_process = options_count(&parsed, "pid") > 0;
    options->finishing.hot.count_given = options_count(&parsed, "profile-summary-hot-count") > 0;
    options->finishing.cold.count_given = options_count(&parsed, "profile-summary-cold-count") > 0;
    *status = 1;
    return valid;
}
