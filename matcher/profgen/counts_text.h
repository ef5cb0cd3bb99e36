/* Counts as text, which llvm-profgen calls an unsymbolized profile. For each context:
 *
 *   [0x8 @ 0x79]       the calls, outermost first; left out, with the indent, without contexts
 *     1
 *     a0-b4:12         so many ranges
 *     1
 *     b4->a0:11        so many branches
 *
 * A context of the source is written as in a profile: [main:2 @ parse].
 * `base` is subtracted from every address, modulo 2^64. */
#ifndef MATCHER_PROFGEN_COUNTS_TEXT_H
#define MATCHER_PROFGEN_COUNTS_TEXT_H
#include "matcher/profgen/counts.h"
#include "matcher/profgen/line_reader.h"

Str counts_write(Arena *arena, const Code *code, uint64_t base, const Counts *counts);

/* Refuses addresses in the middle of an instruction. Leaves out, with a warning, what lies outside
 * the code. */
bool counts_read(Arena *arena, LineReader *lines, const Code *code, uint64_t base, Counts *counts,
                 Diag *diag);
#endif
