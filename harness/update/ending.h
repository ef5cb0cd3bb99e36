/* Decides how far along its line an edited directive goes. One that stopped half way through a
 * word, an operand or a new message would also accept many others. */
#ifndef HARNESS_UPDATE_ENDING_H
#define HARNESS_UPDATE_ENDING_H
#include "harness/explain/pattern_fit.h"
#include "harness/update/rewrite.h"

/* The part of the line that the directive is to cover: the fit's extent, or more. */
Str ending_extend(const Rewrite *rewrite, const CheckDirective *directive, Str line,
                  const Fit *fit);

/* A pattern that is only a part of the old one, as "1" is of "16", would still accept the old
 * output. This ties it to the ends of `covered`. */
Str ending_anchor(const Rewrite *rewrite, const CheckDirective *directive, Str covered,
                  Str pattern);

/* Whether the last directive to match, labels aside, left words at the end of its line unchecked;
 * or, with `either_end`, the start. */
bool ending_is_left_open_above(const Rewrite *rewrite, bool either_end);

/* Whether there is such a directive, and it checks its line from end to end. */
bool ending_follows_whole_line(const Rewrite *rewrite);

bool ending_is_within_word(Str line, const char *at);

/* Whether the fit's only difference is one word in place of another. */
bool ending_swaps_one_word(const Fit *fit);
#endif
