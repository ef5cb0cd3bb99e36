/* Writes a sample profile into memory, in output order. */
#ifndef MATCHER_SAMPLE_WRITE_H
#define MATCHER_SAMPLE_WRITE_H
#include "matcher/sample/format.h"
#include "matcher/sample/summary.h"

/* Zeroed options give a plain extensible binary file. */
typedef struct {
    SampleFormat format;
    bool split_layout; /* Sets records without inlinees apart. */
    SampleSummaryScope summary_scope;
    /* For the extensible binary format alone. */
    bool compress, use_md5, partial, vtables;
} SampleWriteOptions;

/* A line's call targets in output order: by falling count, then by name. Reuses `order`. */
typedef VEC(const SampleTarget *) SampleTargetOrder;
void sample_order_targets(Arena *arena, const SampleLine *line, SampleTargetOrder *order);

/* Settles the profile and returns the file's bytes. SAMPLE_BINARY has no place for contexts and
 * checksums, so do not ask it of a profile that has them. */
Str sample_write(Arena *arena, SampleProfile *profile, const SampleWriteOptions *options);

/* Drops the coldest records until the file has at most `limit` bytes. Returns false if none would
 * be left. */
bool sample_write_within(Arena *arena, SampleProfile *profile, const SampleWriteOptions *options,
                         uint64_t limit, Str *file);
#endif
