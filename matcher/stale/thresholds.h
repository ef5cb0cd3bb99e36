/* The settings of the sample matcher, and the flags that fill them. */
#ifndef MATCHER_STALE_THRESHOLDS_H
#define MATCHER_STALE_THRESHOLDS_H
#include "base/options.h"

typedef enum {
    SIMILARITY_PROFILE,   /* Paired calls over the profile's calls. */
    SIMILARITY_SYMMETRIC, /* Twice the pairs over the calls of both sides. */
} SimilarityFormula;

/* How far matching goes, and what passes for a rename. */
typedef struct {
    uint32_t max_calls;
    uint32_t min_blocks, min_calls;
    uint32_t similarity_percent;
    SimilarityFormula similarity;
} SampleThresholds;

SampleThresholds sample_thresholds_default(void);
extern const Option sample_threshold_options[];
#endif
