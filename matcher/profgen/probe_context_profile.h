/* Turns counts by stacks of call instructions into records by contexts of call probes. */
#ifndef MATCHER_PROFGEN_PROBE_CONTEXT_PROFILE_H
#define MATCHER_PROFGEN_PROBE_CONTEXT_PROFILE_H
#include "matcher/profgen/cuts.h"

typedef struct {
    ContextLimits limits;      /* They apply to the callers; the function itself comes on top. */
    size_t longest_tail_chain; /* 0 infers no missing frames. */
} ContextProfileOptions;

/* Fails if a context is too deep for a profile. */
bool probe_context_profile_build(Arena *arena, const Binary *binary, const Counts *counts,
                                 const ContextProfileOptions *options, SampleProfile *profile,
                                 Cuts *cuts, Diag *diag);
#endif
