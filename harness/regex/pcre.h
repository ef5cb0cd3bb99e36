/* The two jobs that PCRE2 does: skimming much text with machine code, and back-references. No
 * error of PCRE2's is ever taken to mean that there is no match. */
#ifndef HARNESS_REGEX_PCRE_H
#define HARNESS_REGEX_PCRE_H
#include "harness/regex/simulation.h"

typedef struct Pcre Pcre;

/* These give NULL if PCRE2 cannot compile the expression. The first is for trees without
 * back-references and the second for those with them. */
Pcre *pcre_new_skimmer(Arena *arena, const RegexTree *tree);
Pcre *pcre_new_backtracker(Arena *arena, const RegexTree *tree);
/* Takes NULL too. */
void pcre_release(Pcre *pcre);

/* Where the first match in `lines` starts; PCRE2 and POSIX only differ about the end. Undecided as
 * soon as it has to backtrack much. */
RegexVerdict pcre_skim(Pcre *skimmer, Str lines, size_t *start);

/* The longest match from `bounds.start`, which is known not to pass `bounds.end`. `groups` gets the
 * whole match and then each group. */
RegexVerdict pcre_match_longest(Pcre *backtracker, Str subject, Extent bounds, const Cancel *cancel,
                                Str *groups);
#endif
