/* Reads a whole MemProf profile in whichever format it is. */
#ifndef MATCHER_MEMPROF_READ_H
#define MATCHER_MEMPROF_READ_H
#include "matcher/memprof/indexed.h"

/* Whether a file's contents are meant for `memprof_read` and not as a sample profile: YAML, or one
 * of LLVM's indexed or raw instrumentation formats. */
bool memprof_is_profile(Str contents);

/* The profile borrows the source's text. `index` is set to NULL for YAML. */
bool memprof_read(Arena *arena, const Source *source, MemprofProfile *profile, MemprofIndex **index,
                  Diag *diag);
#endif
