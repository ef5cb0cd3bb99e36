/* The words of a perf script. These are the reader's inner loop, so they test no bounds: the text
 * must be followed by a line end or a NUL, as the lines of line_reader.h are. */
#ifndef MATCHER_PROFGEN_SCRIPT_WORDS_H
#define MATCHER_PROFGEN_SCRIPT_WORDS_H
#include "base/str.h"

/* Whether the line is a hex number without 0x, perhaps followed by a symbol and by "(FILE)". `file`
 * is empty without that. */
bool script_parse_frame(Str line, uint64_t *address, Str *file);

/* The offset of the line's first branch record, or STR_NOT_FOUND. */
size_t script_find_branches(Str line);

/* Finds "PID" or "PID/TID" among the columns that `perf script -F` puts before a sample. */
bool script_find_pid(Str columns, uint32_t *pid);

typedef enum { WORD_BRANCH, WORD_END, WORD_INVALID } WordKind;

/* Passes the sampled address, if the line begins with one. False if it begins with neither that
 * nor something like a branch record. */
bool script_skip_address(Str *line);

/* Reads "0xFROM/0xTO", where "(FILE)" may follow each address, and passes the rest of that word. */
WordKind script_take_branch(Str *line, uint64_t *from, uint64_t *to);
#endif
