/* Signs that a reworded directive would be about something else, or would check less. */
#ifndef HARNESS_UPDATE_DRIFT_H
#define HARNESS_UPDATE_DRIFT_H
#include "harness/update/reword.h"

/* For a line that was found in `searched` by its looks alone: whether it has little in common with
 * the pattern but what lines of one kind have. */
bool drift_is_lookalike(const Rewording *rewording, Str searched);

/* Whether the pattern says how a named value is made, which another line of `searched` makes. */
bool drift_leaves_its_value(const Rewording *rewording, Str searched);

/* Whether some of what the pattern checks has gone to a neighbouring line that nothing checks. */
bool drift_is_split(const Rewrite *rewrite, const Rewording *rewording);

/* Whether a regex would take in text that the pattern spelled out, or leaves it to chance which
 * words succeed those beside it. */
bool drift_is_due_to_wildcard(const Rewording *rewording);

/* Whether the pattern keeps none of its plain words. */
bool drift_keeps_no_word(const Fit *fit);
#endif
