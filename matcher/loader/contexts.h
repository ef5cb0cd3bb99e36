/* Assigns the records of a context profile to functions, callers first. A function gets each
 * context that passes through it, from its own frame on, unless a caller has inlined that. */
#ifndef MATCHER_LOADER_CONTEXTS_H
#define MATCHER_LOADER_CONTEXTS_H
#include "matcher/stale/loaded_profile.h"

typedef struct Contexts Contexts;

Contexts *contexts_new(Arena *arena, const LoadedProfile *profile);

/* Nests the function's contexts into one record in `arena`, or gives NULL if it has none. */
const SampleRecord *contexts_take(Contexts *contexts, Arena *arena, SampleName function);

/* Whether an inlinee of such a record has samples of its own, and does not only lead to others. */
bool contexts_has_samples(const SampleRecord *inlinee);

/* Uses up the frames of the last record taken whose inlinees' addresses are keys of `replayed`. */
void contexts_mark_replayed(Contexts *contexts, const IdMap *replayed);
#endif
