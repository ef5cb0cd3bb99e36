/* Converts between the layouts of a profile: full contexts, nested inlinees, and flat functions.
 * The results are settled, and keep the source's traits but for `has_contexts`. */
#ifndef MATCHER_SAMPLE_LAYOUT_H
#define MATCHER_SAMPLE_LAYOUT_H
#include "matcher/sample/profile.h"

/* One record for each function. Contexts are merged by their last name, and keep any inlinees.
 * Otherwise each inlinee joins the top-level record of its name, and leaves a call target where it
 * was. The source must be settled, and stays as it is. */
SampleProfile sample_flatten(Arena *arena, const SampleProfile *source);

/* Makes each context an inlinee of its caller's context; where that has no record, it joins the
 * top-level record of its function. With `merged_bases` it does both. Uses up the source. */
SampleProfile sample_nest(Arena *arena, SampleProfile *source, bool merged_bases);
#endif
