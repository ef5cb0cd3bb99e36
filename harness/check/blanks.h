/* The rewriting that patterns and input undergo before they meet: a CR before LF is dropped and,
 * unless `strict`, each run of spaces and tabs becomes one space. Lines keep their numbers. */
#ifndef HARNESS_CHECK_BLANKS_H
#define HARNESS_CHECK_BLANKS_H
#include "base/str.h"

/* The text itself if nothing in it changes, else a copy. */
Str blanks_rewrite(Arena *arena, Str text, bool strict);
/* Returns the new length. Writes nothing before the first byte that changes. */
size_t blanks_rewrite_in_place(char *text, size_t length, bool strict);

/* Where the byte at `offset` of a line whose blanks were collapsed stands in the original. */
size_t blanks_original_offset(Str line, size_t offset);
#endif
