#include "matcher/loader/pass.h"

#include "base/file.h"
#include "base/text.h"
#include "matcher/loader/functions.h"
#include "matcher/loader/staleness.h"

typedef struct {
    Arena *arena;
    const SamplePassOptions *options;
    const IrModule *module;
    Diag *diag;
    SampleFile file;
    LoadedProfile profile;
    SampleRemapper *remapper;
} Pass;

static bool read_profile(Pass *pass)
{
    Str path = pass->options->profile_path;
    SampleReadOptions how = {.text_is_flow_sensitive = pass->options->flow_sensitive};
    SampleError error;
    return sample_read(pass->arena, path, how, &pass->file, &error) ||
           sample_error_report(pass->diag, path, &error, SAMPLE_WORDS_OF_OPT);
}

/* Two remappers are made of the rules: one learns the module's names, to choose the records, and
 * the other the names in those records. */
static bool load_remapped(Pass *pass)
{
    Source rules = {pass->options->remapping_path};
    int error = file_read(pass->arena, rules.name, &rules.text);
    if (error)
        return diag_fail(pass->diag, "%.*s: Could not create remapper: %s", STR_ARG(rules.name),
                         file_error(error));
    SampleRemapper *selector = sample_remapper_parse(pass->arena, &rules, pass->diag);
    if (!selector)
        return false;
    if (pass->file.profile.traits.md5_names) {
        diag_warning(pass->diag, NULL, (Str){0},
                     "%.*s: Profile data remapping cannot be applied to profile data using MD5 "
                     "names (original mangled names are not available).",
                     STR_ARG(pass->options->profile_path));
        selector = NULL;
    }
    pass->profile = loaded_for_module(pass->arena, &pass->file, pass->module, selector);
    if (selector) {
        pass->remapper = sample_remapper_parse(pass->arena, &rules, pass->diag);
        sample_remapper_learn(pass->remapper, &pass->profile.selection);
    }
    return true;
}

static bool load_profile(Pass *pass)
{
    if (!read_profile(pass))
        return false;
    if (pass->options->remapping_path.len > 0)
        return load_remapped(pass);
    pass->profile = loaded_for_module(pass->arena, &pass->file, pass->module, NULL);
    return true;
}

static bool wants_debug(const Pass *pass, Str type)
{
    return pass->options->debug_all || strlist_contains(pass->options->debug_types, type);
}

/* A probe-based profile turns salvaging on, unless the flag was given. */
static bool salvages(const Pass *pass, bool value, const char *flag)
{
    const ParsedOptions *parsed = pass->options->parsed;
    return value || (pass->profile.traits.probe_based && !(parsed && options_count(parsed, flag)));
}

static MatchSettings settings_of(const Pass *pass)
{
    const SamplePassOptions *options = pass->options;
    return (MatchSettings){
        .thresholds = options->thresholds,
        .salvage_sites = salvages(pass, options->salvage_sites, "salvage-stale-profile"),
        .salvage_names = salvages(pass, options->salvage_names, "salvage-unused-profile"),
        .load_on_demand = options->load_on_demand,
    };
}

static bool match_and_print(const Pass *pass, FunctionTable *table, Buf *appendix, Buf *out)
{
    const SamplePassOptions *options = pass->options;
    SampleMatch match = {table, settings_of(pass), pass->remapper};
    Trace trace = {pass->arena};
    if (wants_debug(pass, STR("sample-profile-matcher")))
        match.settings.trace = &trace;
    if (options->report || options->persist || match.settings.salvage_sites)
        match_run(pass->arena, &match);
    trace_print(&trace, out);
    if (options->report || options->persist) {
        Staleness staleness = staleness_count(pass->arena, &match);
        if (options->report)
            staleness_print(&staleness, out);
        if (options->persist)
            staleness_print_metadata(&staleness, pass->module, appendix);
    }
    return loader_process_functions(pass->arena, &match, options,
                                    wants_debug(pass, STR("sample-profile")), out, pass->diag);
}

bool sample_pass_run(Arena *arena, const SamplePassOptions *options, const IrModule *module,
                     Buf *appendix, Diag *diag)
{
    Pass pass = {arena, options, module, diag};
    if (!load_profile(&pass))
        return false;
    bool probe_based = pass.profile.traits.probe_based;
    if (probe_based && !module->has_probe_descriptors) {
        diag_warning(diag, NULL, (Str){0},
                     "%.*s: Pseudo-probe-based profile requires SampleProfileProbePass",
                     STR_ARG(module->source.name));
        return true;
    }
    FunctionTable table = function_table_new(arena, module, &pass.profile, pass.remapper);
    if (probe_based && staleness_exceeds(arena, &table, options->limits))
        return diag_fail(diag,
                         "%.*s: The input profile significantly mismatches current source code. "
                         "Please recollect profile to avoid performance regression.",
                         STR_ARG(module->source.name));
    Buf messages = buf_new(arena);
    if (!match_and_print(&pass, &table, appendix, &messages))
        return false;
    text_add_visible(&diag->text, buf_str(&messages));
    return true;
}
