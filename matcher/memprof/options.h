/* The settings of MemProf matching, and the flags that fill them. */
#ifndef MATCHER_MEMPROF_OPTIONS_H
#define MATCHER_MEMPROF_OPTIONS_H
#include "base/options.h"
#include "matcher/memprof/profile.h"

typedef struct {
    MemprofThresholds thresholds;
    bool rehint;
} MemprofSettings;

static inline MemprofSettings memprof_settings_default(void)
{
    return (MemprofSettings){memprof_thresholds_default()};
}
extern const Option memprof_setting_options[];

typedef struct {
    MemprofSettings settings; /* Filled by `memprof_setting_options`. */
    /* Filled by `memprof_pass_options`. */
    bool undrift, print_matches, print_stacks, print_guids, warn_missing;
    bool remarks; /* For the caller to set. */
} MemprofPassOptions;

extern const Option memprof_pass_options[];
#endif
