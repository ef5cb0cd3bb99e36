/* When LLVM's profile loader inlines: its flags, and what they come to for one profile. */
#ifndef MATCHER_LOADER_INLINE_POLICY_H
#define MATCHER_LOADER_INLINE_POLICY_H
#include "base/options.h"
#include "matcher/stale/loaded_profile.h"

typedef struct {
    bool is_disabled;
    bool by_priority;  /* Hottest call first, and not block by block. */
    bool inlines_cold; /* If the callee is cheap. */
    bool allows_recursive;
    bool trusts_preinliner;
    bool merges_inlinees; /* Those that were not inlined, into their functions' own records. */
    bool profile_is_accurate, symbol_list_is_accurate;
    double hot_threshold, cold_threshold;
    uint32_t growth_factor, least_size_limit, most_size_limit;
    uint32_t most_promotions, least_target_percent, unchecked_targets;
    uint32_t hot_cutoff, cold_cutoff;
    uint64_t hot_count, cold_count;
} InlinePolicy;

InlinePolicy inline_policy_defaults(void);
extern const Option inline_policy_options[];

/* Fills in what depends on the profile, unless `parsed`, which may be NULL, has a flag for it. */
InlinePolicy inline_policy_settle(Arena *arena, InlinePolicy flags, const ParsedOptions *parsed,
                                  const LoadedProfile *profile, const IrModule *module);

/* Whether the inlinee has samples enough to be inlined into `caller` block by block. */
bool inline_policy_is_hot(const InlinePolicy *policy, const IrFunction *caller,
                          const SampleRecord *inlinee);

/* How many instructions a function of `size` may grow to, hottest call first. */
uint64_t inline_policy_size_limit(const InlinePolicy *policy, uint64_t size);
#endif
