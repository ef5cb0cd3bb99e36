#include "matcher/loader/pass.h"

SamplePassOptions sample_pass_defaults(void)
{
    return (SamplePassOptions){
        .thresholds = sample_thresholds_default(),
        .inlining = inline_policy_defaults(),
        .load_on_demand = true,
        .limits = {.hot_cutoff = 800000, .min_functions = 50, .percent = 80},
        .top_down = true,
        .profiled_order = true,
        .sort_cycles = true,
    };
}

#define PASS(field) offsetof(SamplePassOptions, field)
#define FOR_THE_WEIGHTS "Steers how LLVM weighs blocks and functions after matching."

const Option sample_pass_options[] = {
    {"sample-profile-file", OPTION_TEXT, PASS(profile_path), "FILE", "The sample profile."},
    {"sample-profile-remapping-file", OPTION_TEXT, PASS(remapping_path), "FILE",
     "Equivalences between the C++ manglings of the profile and of the module."},
    {"profile-isfs", OPTION_SWITCH, PASS(flow_sensitive), NULL,
     "A text profile has flow-sensitive discriminators."},
    {"salvage-stale-profile", OPTION_SWITCH, PASS(salvage_sites), NULL,
     "Match the profile's sites to code that has moved. On for a probe-based profile."},
    {"salvage-unused-profile", OPTION_SWITCH, PASS(salvage_names), NULL,
     "Also match unused profiles to renamed functions. On for a probe-based profile."},
    {"load-func-profile-for-cg-matching", OPTION_SWITCH, PASS(load_on_demand), NULL,
     "Look for a renamed function among the records of an extensible binary profile that no "
     "function is named after. On by default."},
    {"report-profile-staleness", OPTION_SWITCH, PASS(report), NULL,
     "Print how much of the profile is stale, and how much was recovered."},
    {"persist-profile-staleness", OPTION_SWITCH, PASS(persist), NULL,
     "Add the same figures to the module, as !llvm.stats."},
    {"hot-func-cutoff-for-staleness-error", OPTION_U32, PASS(limits.hot_cutoff), "MILLIONTHS",
     "The share of all samples that decides which functions are hot. The default is 800000."},
    {"min-functions-for-staleness-error", OPTION_U32, PASS(limits.min_functions), "N",
     "Refuse no profile with fewer hot functions than this. The default is 50."},
    {"precent-mismatch-for-staleness-error", OPTION_U32, PASS(limits.percent), "PERCENT",
     "Refuse a profile if this share of its hot functions has a wrong checksum. The default is "
     "80."},
    {"sample-profile-top-down-load", OPTION_SWITCH, PASS(top_down), NULL,
     "Load callers before their callees, and not in the module's order. On by default."},
    {"use-profiled-call-graph", OPTION_SWITCH, PASS(profiled_order), NULL,
     "Take that order from the profile's calls, and not from the module's. On by default."},
    {"sort-profiled-scc-member", OPTION_SWITCH, PASS(sort_cycles), NULL,
     "Order the functions of a cycle by their heaviest calls. On by default."},
    {"no-warn-sample-unused", OPTION_SWITCH, PASS(no_unused_warning), NULL,
     "Do not warn of a function that has samples but no debug information."},
    {"sample-profile-use-profi profile-sample-block-accurate overwrite-existing-weights "
     "use-iterative-bfi-inference",
     OPTION_NO_EFFECT, 0, NULL, FOR_THE_WEIGHTS},
    {"sample-profile-max-propagate-iterations", OPTION_NO_EFFECT, 0, "N", FOR_THE_WEIGHTS},
    {0},
};
