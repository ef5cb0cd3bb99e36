/* Keeps the paths that relit substitutes whole. A path's awkward bytes are marked as it goes into
 * a line, and quoted at the end to suit the quotes, and the shells, that they turn out to stand in.
 */
#ifndef HARNESS_SCRIPT_QUOTING_H
#define HARNESS_SCRIPT_QUOTING_H
#include "base/str.h"

/* Stands for a `%` that must not start a substitution. It is lit's spelling, which tests see. */
#define PERCENT_MARK "#_MARKER_#"

/* Ways in which a test's lines pass such a path on as text, where no quoting of relit's follows it.
 */
typedef struct {
    bool prints_path, reads_text_as_words; /* With echo; with `sh FILE`, xargs and the like. */
    bool assigns_path, splits_variable;    /* Under bash. */
} QuotingHazards;

Str quoting_mark(Arena *arena, Str path);
/* Resolves every mark, PERCENT_MARK too. Adds to `hazards`, which may be NULL. */
Str quoting_resolve(Arena *arena, Str line, bool for_bash, QuotingHazards *hazards);
/* Whether the line has a marked byte. */
bool quoting_has_mark(Str line);

/* Whether a path could fall in two, and a command act on a stranger's file. */
static inline bool quoting_is_unsafe(QuotingHazards hazards)
{
    return (hazards.prints_path && hazards.reads_text_as_words) ||
           (hazards.assigns_path && hazards.splits_variable);
}
#endif
