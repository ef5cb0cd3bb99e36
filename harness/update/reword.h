/* Makes one directive match the line that it was meant for. Only the words that differ change, and
 * its regexes and variables stay. */
#ifndef HARNESS_UPDATE_REWORD_H
#define HARNESS_UPDATE_REWORD_H
#include "harness/explain/pattern_fit.h"
#include "harness/update/rewrite.h"

typedef struct {
    const CheckDirective *directive;
    Str line;
    NameTokens tokens;
    const bool *is_name; /* By piece. */
    Fit fit;
} Rewording;

/* With `covers_line`, the pattern is to have all of the line. */
Rewording reword_fit(const Rewrite *rewrite, const CheckDirective *directive, Str line,
                     bool covers_line);

/* Whether the line is another one altogether, and not a changed form of what the pattern meant. */
bool reword_is_unrelated(const Rewording *rewording);
/* Whether both the place in some source that the pattern names and what it says of it differ. */
bool reword_changes_subject(const Rewording *rewording);

/* The 12 of the first "file:12:"; empty if the text names no place. */
Str reword_line_number(Str text);

/* Also gives the variables that the pattern defines their values. */
bool reword(Rewrite *rewrite, const Rewording *rewording);
#endif
