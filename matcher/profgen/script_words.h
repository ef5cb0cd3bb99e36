/* The words of a perf script. These are the reader's inner loop, so they test no bounds: the text
 * must be followed by a line end or a NUL, as the lines of lines.h are. */
#ifndef MATCHER_PROFGEN_SCRIPT_WORDS_H
#define MATCHER_PROFGEN_SCRIPT_WORDS_H
#include "base/str.h"

/* Whether the line holds a hex number without 0x and, but for white space, nothing else. */
bool script_parse_frame(Str line, uint64_t *address);

/* Whether the line's second word looks like a branch record. */
bool script_has_branches(Str line);

typedef enum { WORD_BRANCH, WORD_END, WORD_INVALID } WordKind;

/* Passes the sampled address, if the line begins with one. False if it begins with neither that
 * nor something like a branch record. */
bool script_skip_address(Str *line);

/* Reads "0xFROM/0xTO", and passes the rest of that word. */
WordKind script_take_branch(Str *line, uint64_t *from, uint64_t *to);
#endif
