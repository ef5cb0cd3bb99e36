/* opt's -passes=sample-profile, as far as it goes before it changes any code: reads a profile,
 * matches it against a module, and words the result as LLVM does. */
#ifndef MATCHER_LOADER_PASS_H
#define MATCHER_LOADER_PASS_H
#include "matcher/ir/module.h"
#include "matcher/loader/inline_policy.h"
#include "matcher/loader/staleness.h"
#include "matcher/stale/thresholds.h"

/* The name that a -pass-remarks pattern has to match for the inline remarks to be printed. */
#define SAMPLE_INLINE_PASS_NAME "sample-profile-inline"

typedef struct {
    SampleThresholds thresholds; /* Filled by `sample_threshold_options`. */
    InlinePolicy inlining;       /* Filled by `inline_policy_options`. */

    /* Filled by `sample_pass_options`. */
    Str profile_path, remapping_path;
    bool flow_sensitive;
    bool salvage_sites, salvage_names, load_on_demand;
    bool report, persist;
    StalenessLimits limits;
    bool top_down, profiled_order, sort_cycles;
    bool no_unused_warning;

    /* For the caller to set. */
    /* `parsed` tells a flag that is off from one that is left to the profile. */
    const ParsedOptions *parsed;
    StrList debug_types; /* The values of -debug-only. */
    bool debug_all;      /* -debug */
    bool inline_remarks;
} SamplePassOptions;

SamplePassOptions sample_pass_defaults(void);
extern const Option sample_pass_options[];

/* Adds all that opt would write to standard error to `diag`, and the lines that it would add to
 * the module's end to `appendix`. Returns false if opt would fail. */
bool sample_pass_run(Arena *arena, const SamplePassOptions *options, const IrModule *module,
                     Buf *appendix, Diag *diag);
#endif
