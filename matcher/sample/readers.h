/* What the readers of the single formats share. Others use read.h. */
#ifndef MATCHER_SAMPLE_READERS_H
#define MATCHER_SAMPLE_READERS_H
#include "matcher/sample/read.h"

/* The discriminator bits that a profile keeps. */
uint32_t sample_discriminator_mask(bool flow_sensitive, SamplePass pass);

bool sample_is_text(Str bytes);
/* The cause, for bytes that were nearly a text profile; otherwise NULL. */
const char *sample_why_not_text(Str bytes);
bool sample_is_gcc(Str bytes);

/* Each starts with a zeroed file, but for its format, and leaves the profile unsettled. */
bool sample_parse_text(Arena *arena, Str bytes, SampleReadOptions options, SampleFile *file,
                       SampleError *error);
bool sample_parse_binary(Arena *arena, Str bytes, SampleReadOptions options, SampleFile *file,
                         SampleError *error);
bool sample_parse_gcc(Arena *arena, Str bytes, SampleFile *file, SampleError *error);

#define SAMPLE_TRUNCATED "Truncated profile data"
#define SAMPLE_MALFORMED "Malformed sample profile data"
#define SAMPLE_BAD_NAME "Truncated function name table"
#define SAMPLE_BAD_VERSION "Unsupported sample profile format version"
#endif
