#include "matcher/stale/thresholds.h"

SampleThresholds sample_thresholds_default(void)
{
    return (SampleThresholds){
        .max_calls = UINT32_MAX, .min_blocks = 5, .min_calls = 3, .similarity_percent = 80};
}

#define THRESHOLD(field) offsetof(SampleThresholds, field)

const Option sample_threshold_options[] = {
    {"salvage-stale-profile-max-callsites", OPTION_U32, THRESHOLD(max_calls), "N",
     "Do not align a function with more calls than this in the code or in the profile."},
    {"min-func-count-for-cg-matching", OPTION_U32, THRESHOLD(min_blocks), "N",
     "The fewest blocks, and lines in the profile, that a renamed function may have. The default "
     "is 5."},
    {"min-call-count-for-cg-matching", OPTION_U32, THRESHOLD(min_calls), "N",
     "The fewest calls by which a renamed function may be recognised. The default is 3."},
    {"func-profile-similarity-threshold", OPTION_U32, THRESHOLD(similarity_percent), "PERCENT",
     "The similarity of calls that a renamed function must exceed. The default is 80."},
    {"similarity", OPTION_CHOICE, THRESHOLD(similarity), "profile|symmetric",
     "Divide the paired calls by the profile's calls, as LLVM 21 and later do, or by the mean of "
     "both sides, as earlier versions did."},
    {0},
};
