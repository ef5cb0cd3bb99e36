/* Adds records and profiles together, with weights. Nothing of the source is shared with the
 * result but the bytes of its names. */
#ifndef MATCHER_SAMPLE_MERGE_H
#define MATCHER_SAMPLE_MERGE_H
#include "matcher/sample/profile.h"

typedef enum {
    SAMPLE_MERGED,
    SAMPLE_MERGE_OVERFLOW,      /* Some count stopped at the largest value. */
    SAMPLE_MERGE_HASH_MISMATCH, /* A record or inlinee with another checksum was left out. */
} SampleMergeResult;

static inline SampleMergeResult sample_merge_first_fault(SampleMergeResult earlier,
                                                         SampleMergeResult later)
{
    return earlier == SAMPLE_MERGED ? later : earlier;
}

/* Adds `weight` times every count of `from`, at every depth, and returns the first fault. A record
 * without a checksum takes the one it is given. Attributes stay, but a new inlinee brings its own.
 */
SampleMergeResult sample_record_merge(Arena *arena, SampleRecord *into, const SampleRecord *from,
                                      uint64_t weight);

/* The same into the top-level record like `from`. If that is new, it takes the attributes too. */
SampleMergeResult sample_profile_merge(Arena *arena, SampleProfile *into, const SampleRecord *from,
                                       uint64_t weight);

/* Adds the lines and vtable counts alone. Returns false if a count saturated. */
bool sample_body_merge(Arena *arena, SampleRecord *into, const SampleRecord *from, uint64_t weight);

/* LLVM's words for a fault. */
const char *sample_merge_message(SampleMergeResult result);
#endif
