/* Reads POSIX extended regular expressions in FileCheck's dialect. */
#ifndef HARNESS_REGEX_SYNTAX_H
#define HARNESS_REGEX_SYNTAX_H
#include "base/map.h"
#include "harness/regex/tree.h"

enum { REGEX_MAX_BOUND = 255, REGEX_MAX_NESTING = 200, REGEX_LAST_WRITABLE_GROUP = 9 };

/* The one error that is a limit of ours, and not a fault in the expression. */
extern const char regex_too_deep[];

/* Returns NULL, or what is wrong in FileCheck's words. The syntax can only refer back to nine
 * groups: `far_references`, which may be NULL, maps the offset of a backslash to the group that it
 * and the next byte stand for. */
const char *regex_parse(Arena *arena, Str written, bool ignore_case, const IdMap *far_references,
                        RegexTree *tree);
#endif
