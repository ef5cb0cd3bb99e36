/* MemProf profiles as YAML. */
#ifndef MATCHER_MEMPROF_YAML_H
#define MATCHER_MEMPROF_YAML_H
#include "base/diag.h"
#include "matcher/memprof/profile.h"

/* Whether the text is meant as such a profile, well formed or not. */
bool memprof_yaml_detect(Str text);

bool memprof_yaml_read(Arena *arena, const Source *source, MemprofProfile *profile, Diag *diag);

/* Writes what `llvm-profdata show --memory` does. */
void memprof_yaml_write(const MemprofProfile *profile, const MemprofSummary *summary, Buf *out);
#endif
