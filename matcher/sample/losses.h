/* What a profile holds that only some of the formats can store. */
#ifndef MATCHER_SAMPLE_LOSSES_H
#define MATCHER_SAMPLE_LOSSES_H
#include "matcher/sample/write.h"

/* Sets the options without which the extensible binary format would lose part of the profile. */
void sample_keep_everything(const SampleProfile *profile, SampleWriteOptions *options);

/* One sentence for each part of the profile that the format has no place for. The symbol list is
 * not among them, as LLVM has its own words for that. */
StrList sample_losses(Arena *arena, const SampleProfile *profile, SampleFormat format);
#endif
