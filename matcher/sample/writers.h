/* The writers of the single formats, for a settled profile. Others use write.h. */
#ifndef MATCHER_SAMPLE_WRITERS_H
#define MATCHER_SAMPLE_WRITERS_H
#include "matcher/sample/write.h"

void sample_write_text(Buf *out, const SampleProfile *profile, const SampleWriteOptions *options);
void sample_write_binary(Buf *out, const SampleProfile *profile, const SampleWriteOptions *options);
#endif
