#include "matcher/loader/inline_policy.h"

#include "matcher/loader/hot_counts.h"

InlinePolicy inline_policy_defaults(void)
{
    return (InlinePolicy){
        .merges_inlinees = true,
        .symbol_list_is_accurate = true,
        .hot_threshold = 3000,
        .cold_threshold = 45,
        .growth_factor = 12,
        .least_size_limit = 100,
        .most_size_limit = 10000,
        .most_promotions = 3,
        .least_target_percent = 25,
        .unchecked_targets = 1,
        .hot_cutoff = SAMPLE_CUTOFF_HOT,
        .cold_cutoff = SAMPLE_CUTOFF_COLD,
    };
}

#define POLICY(field) offsetof(InlinePolicy, field)
#define ON_WITH_PROBES " On for a profile with probes, contexts or the preinliner's marks."

const Option inline_policy_options[] = {
    {"disable-sample-loader-inlining", OPTION_SWITCH, POLICY(is_disabled), NULL, "Inline nothing."},
    {"sample-profile-prioritized-inline", OPTION_SWITCH, POLICY(by_priority), NULL,
     "Take the most frequent call first, and not block by block." ON_WITH_PROBES},
    {"sample-profile-inline-size", OPTION_SWITCH, POLICY(inlines_cold), NULL,
     "Also inline cold calls, if they are cheap." ON_WITH_PROBES},
    {"sample-profile-recursive-inline", OPTION_SWITCH, POLICY(allows_recursive), NULL,
     "Also inline functions that call themselves." ON_WITH_PROBES},
    {"sample-profile-use-preinliner", OPTION_SWITCH, POLICY(trusts_preinliner), NULL,
     "Inline what the profile marks for inlining, whatever it costs. On if it has such marks."},
    {"sample-profile-merge-inlinee", OPTION_SWITCH, POLICY(merges_inlinees), NULL,
     "Add an inlinee that is not inlined to its function's own record. On by default."},
    {"sample-profile-hot-inline-threshold", OPTION_REAL, POLICY(hot_threshold), "COST",
     "The cost that a hot call must stay below. The default is 3000."},
    {"sample-profile-cold-inline-threshold", OPTION_REAL, POLICY(cold_threshold), "COST",
     "The same for a cold call. The default is 45."},
    {"sample-profile-inline-growth-limit", OPTION_U32, POLICY(growth_factor), "FACTOR",
     "How many times its size a function may grow to under a context profile. The default is 12."},
    {"sample-profile-inline-limit-min", OPTION_U32, POLICY(least_size_limit), "N",
     "The instructions that any function may grow to. The default is 100."},
    {"sample-profile-inline-limit-max", OPTION_U32, POLICY(most_size_limit), "N",
     "The instructions at which any function stops growing. The default is 10000."},
    {"sample-profile-icp-max-prom", OPTION_U32, POLICY(most_promotions), "N",
     "The most targets of one indirect call that are called directly. The default is 3."},
    {"sample-profile-icp-relative-hotness", OPTION_U32, POLICY(least_target_percent), "PERCENT",
     "The share of an indirect call that a target needs. The default is 25."},
    {"sample-profile-icp-relative-hotness-skip", OPTION_U32, POLICY(unchecked_targets), "N",
     "How many targets are inlined without that share. The default is 1."},
    {"profile-summary-cutoff-hot", OPTION_U32, POLICY(hot_cutoff), "MILLIONTHS",
     "The share of all samples that the hot counts make up. The default is 990000."},
    {"profile-summary-cutoff-cold", OPTION_U32, POLICY(cold_cutoff), "MILLIONTHS",
     "The share beyond which counts are cold. The default is 999999."},
    {"profile-summary-hot-count", OPTION_U64, POLICY(hot_count), "N",
     "The least hot count, in place of the one that the cutoff gives."},
    {"profile-summary-cold-count", OPTION_U64, POLICY(cold_count), "N",
     "The greatest cold count, in place of the one that the cutoff gives."},
    {"profile-accurate-for-symsinlist", OPTION_SWITCH, POLICY(symbol_list_is_accurate), NULL,
     "If the profile has a symbol list, take each inlinee that is not cold for hot. On by "
     "default."},
    {"profile-sample-accurate", OPTION_SWITCH, POLICY(profile_is_accurate), NULL,
     "Take what has no samples for cold, which turns the flag above off."},
    {0},
};

static bool is_given(const ParsedOptions *parsed, const char *flag)
{
    return parsed && options_count(parsed, flag) > 0;
}

InlinePolicy inline_policy_settle(Arena *arena, InlinePolicy flags, const ParsedOptions *parsed,
                                  const LoadedProfile *profile, const IrModule *module)
{
    InlinePolicy policy = flags;
    SampleTraits traits = profile->traits;
    if (traits.probe_based || traits.has_contexts || traits.preinlined) {
        policy.by_priority |= !is_given(parsed, "sample-profile-prioritized-inline");
        policy.inlines_cold |= !is_given(parsed, "sample-profile-inline-size");
        policy.allows_recursive |= !is_given(parsed, "sample-profile-recursive-inline");
        policy.trusts_preinliner |=
            traits.preinlined && !is_given(parsed, "sample-profile-use-preinliner");
        /* Nested records tell of inlining that has happened, and so set their own limit. */
        if (!traits.has_contexts && !is_given(parsed, "sample-profile-inline-limit-min"))
            policy.least_size_limit = UINT32_MAX;
        if (!traits.has_contexts && !is_given(parsed, "sample-profile-inline-limit-max"))
            policy.most_size_limit = UINT32_MAX;
    }
    policy.symbol_list_is_accurate &=
        profile->file->profile.symbols.len > 0 && !policy.profile_is_accurate;
    const SampleSummary *summary = summary_for_module(arena, profile->file, module);
    if (!is_given(parsed, "profile-summary-hot-count"))
        policy.hot_count = summary_least_count(summary, policy.hot_cutoff);
    if (!is_given(parsed, "profile-summary-cold-count"))
        policy.cold_count = summary_least_count(summary, policy.cold_cutoff);
    return policy;
}

bool inline_policy_is_hot(const InlinePolicy *policy, const IrFunction *caller,
                          const SampleRecord *inlinee)
{
    if (policy->symbol_list_is_accurate &&
        !ir_function_attribute(caller, STR("profile-sample-accurate"), NULL))
        return inlinee->total > policy->cold_count;
    return inlinee->total >= policy->hot_count;
}

uint64_t inline_policy_size_limit(const InlinePolicy *policy, uint64_t size)
{
    uint64_t limit = MIN_OF(size * policy->growth_factor, policy->most_size_limit);
    return MAX_OF(limit, policy->least_size_limit);
}
