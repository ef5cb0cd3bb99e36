/* A settled profile as `profdata show` prints it. */
#ifndef MATCHER_SAMPLE_LISTING_H
#define MATCHER_SAMPLE_LISTING_H
#include "matcher/sample/summary.h"

void sample_list_record(Buf *out, const SampleRecord *record);
/* Every top-level record, in output order. */
void sample_list_profile(Buf *out, const SampleProfile *profile);
void sample_list_json(Buf *out, const SampleProfile *profile);

void sample_list_symbols(Buf *out, const SampleProfile *profile);
void sample_list_summary(Buf *out, const SampleSummary *summary);

/* The functions that have a hot line. `most_rows` is 0 for no limit. */
void sample_list_hot(Buf *out, const SampleProfile *profile, const SampleSummary *summary,
                     size_t most_rows);
#endif
