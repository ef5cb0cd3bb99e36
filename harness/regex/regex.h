/* Searches for any POSIX expression: the leftmost match, and of those the longest.
 *
 * Plain text that a match must hold is sought first. If that leaves many lines to look at, PCRE2's
 * JIT skims them. The automaton then settles the match's extent and its groups, except that
 * back-references go to PCRE2's backtracker. */
#ifndef HARNESS_REGEX_REGEX_H
#define HARNESS_REGEX_REGEX_H
#include "harness/regex/haystack.h"
#include "harness/regex/tree.h"
#include "harness/regex/verdict.h"

typedef struct Regex Regex;

/* Lives in the tree's arena, for one thread, and must be released before that arena ends. */
Regex *regex_new(const RegexTree *tree);
void regex_release(Regex *regex);
/* A measure of the memory that it takes. */
size_t regex_state_count(const Regex *regex);

typedef struct {
    Haystack *haystack;
    Str subject; /* A slice of the haystack. Anchors see nothing outside it. */
    size_t from; /* No earlier start is tried. */
    bool wants_groups;
} RegexQuery;

/* After a match, `*groups` holds it and then, if wanted, the groups by number, until the next
 * search. Only groups that lie in no repeat or alternative are meaningful. */
RegexVerdict regex_search(Regex *regex, const RegexQuery *query, const Str **groups);
#endif
