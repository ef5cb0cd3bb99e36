/* How a profile's counts are distributed, and which of them are hot or cold. */
#ifndef MATCHER_SAMPLE_SUMMARY_H
#define MATCHER_SAMPLE_SUMMARY_H
#include "matcher/sample/profile.h"

/* Cutoffs are shares of the total count, in millionths. */
enum { SAMPLE_CUTOFF_SCALE = 1000000, SAMPLE_CUTOFF_HOT = 990000, SAMPLE_CUTOFF_COLD = 999999 };

/* The `counts` largest counts, the least of which is `min_count`, make up the cutoff's share. */
typedef struct {
    uint64_t cutoff, min_count, counts;
} SampleCutoff;

struct SampleSummary {
    uint64_t total, max_count, max_head, counts, functions;
    VEC(SampleCutoff) cutoffs; /* Rising. */
};

typedef enum {
    SAMPLE_SUMMARY_DEFAULT, /* By function for a context profile, and otherwise by record. */
    SAMPLE_SUMMARY_BY_FUNCTION,
    SAMPLE_SUMMARY_BY_RECORD,
} SampleSummaryScope;

/* A binary file has a stored summary, which LLVM prefers to this. */
const SampleSummary *sample_summarize(Arena *arena, const SampleProfile *profile,
                                      SampleSummaryScope scope);

/* The first entry whose cutoff is not below the one asked for, or NULL. */
const SampleCutoff *sample_summary_at(const SampleSummary *summary, uint64_t cutoff);
#endif
