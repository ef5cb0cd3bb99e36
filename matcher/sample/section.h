/* The sections of an extensible binary profile: their names, and their compression. */
#ifndef MATCHER_SAMPLE_SECTION_H
#define MATCHER_SAMPLE_SECTION_H
#include "base/buf.h"
#include "matcher/sample/format.h"

const char *sample_section_name(uint64_t type);

/* "{compressed,md5}" */
void sample_section_add_flags(Buf *out, const SampleSection *section);

/* Returns false unless the zlib stream is sound and holds exactly `size` bytes. */
bool sample_section_expand(Arena *arena, Str stream, uint64_t size, Str *expanded);

/* Replaces what follows `start`, if anything does, by both sizes and a zlib stream. */
void sample_section_compress(Buf *out, size_t start);
#endif
