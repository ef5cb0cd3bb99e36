/* `%if FEATURES %{ ... %} %else %{ ... %}` in a RUN line. */
#ifndef HARNESS_SCRIPT_BRANCH_H
#define HARNESS_SCRIPT_BRANCH_H
#include "base/map.h"

enum { BRANCH_MAX_DEPTH = 200 };

/* Replaces each %if in `line` by the branch that the features choose. Returns what is wrong with
 * the line, or an empty slice. */
Str branch_choose(Arena *arena, Str *line, const StrMap *features);
#endif
