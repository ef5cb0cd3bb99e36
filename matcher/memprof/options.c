#include "matcher/memprof/options.h"

#define SETTING(field) offsetof(MemprofSettings, field)

const Option memprof_setting_options[] = {
    {"memprof-lifetime-access-density-cold-threshold", OPTION_REAL,
     SETTING(thresholds.cold_density), "X",
     "A cold context has fewer accesses per byte and second than this. The default is 0.05."},
    {"memprof-ave-lifetime-cold-threshold", OPTION_U32, SETTING(thresholds.cold_seconds), "SECONDS",
     "A cold context's allocations live at least this long on average. The default is 200."},
    {"memprof-use-hot-hints", OPTION_SWITCH, SETTING(thresholds.use_hot), NULL,
     "Tell hot contexts from the others that are not cold."},
    {"memprof-min-ave-lifetime-access-density-hot-threshold", OPTION_U32,
     SETTING(thresholds.hot_density), "N",
     "A hot context has more accesses per byte and second than this. The default is 1000."},
    {"memprof-match-hot-cold-new", OPTION_SWITCH, SETTING(rehint), NULL,
     "Also match an operator new that already has a hint."},
    {0},
};

#define PASS(field) offsetof(MemprofPassOptions, field)
#define FOR_THE_HINTS "Steers the hints and metadata that LLVM attaches after matching."

const Option memprof_pass_options[] = {
    {"memprof-print-match-info", OPTION_SWITCH, PASS(print_matches), NULL,
     "Print each allocation context and call site that matched."},
    {"memprof-print-matched-alloc-stack", OPTION_SWITCH, PASS(print_stacks), NULL,
     "With that, print the stack ids of each context."},
    {"memprof-print-function-guids memprof-function-guids", OPTION_SWITCH, PASS(print_guids), NULL,
     "Print the GUID of each function that the module defines."},
    {"memprof-salvage-stale-profile", OPTION_SWITCH, PASS(undrift), NULL,
     "Move the profile's frames to where their calls are now."},
    {"pgo-warn-missing-function", OPTION_SWITCH, PASS(warn_missing), NULL,
     "Warn of each function that has no record."},
    {"memprof-matching-cold-threshold memprof-cloning-cold-threshold "
     "memprof-callsite-cold-threshold memprof-min-percent-max-cold-size",
     OPTION_NO_EFFECT, 0, "PERCENT", FOR_THE_HINTS},
    {"memprof-keep-all-not-cold-contexts memprof-attach-calleeguids memprof-ambiguous-attributes",
     OPTION_NO_EFFECT, 0, NULL, FOR_THE_HINTS},
    {"no-pgo-warn-mismatch no-pgo-warn-mismatch-comdat-weak", OPTION_NO_EFFECT, 0, NULL,
     "MemProf records have no checksum that could mismatch."},
    {"memprof-report-hinted-sizes memprof-annotate-static-data-prefix", OPTION_REFUSED, 0, NULL,
     "No hints are attached; -memprof-print-match-info prints each context's size."},
    {0},
};
