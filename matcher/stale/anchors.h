/* The places by which code and profile are aligned: calls and, in the code, block probes. */
#ifndef MATCHER_STALE_ANCHORS_H
#define MATCHER_STALE_ANCHORS_H
#include "matcher/stale/loaded_profile.h"

/* The callee of an indirect call, and of a site of the profile that has several. */
#define ANCHOR_ANY_CALLEE STR("unknown.indirect.callee")

typedef struct {
    SampleSite site;
    SampleName callee; /* Empty for a block probe. */
    uint64_t key;      /* Equal for equal callees; ANCHOR_NO_CALL for a block probe. */
} Anchor;

enum { ANCHOR_NO_CALL = 0 };

/* Set in the offset of a line that lies above the start of its function, as line 0 does. */
enum { ANCHOR_NEGATIVE_LINE = 0x8000 };

/* In the order of their sites. */
typedef VEC(Anchor) Anchors;

/* One for each call and block probe, so a site may have several. What is already inlined counts as
 * a call to the outermost inlinee. */
Anchors anchors_of_instructions(Arena *arena, const LoadedProfile *profile,
                                const IrFunction *function);

/* These give an anchor within the one function that it was written in, wherever that is inlined, or
 * return false if there is none. The second is for the call at which `frame` was inlined. */
bool anchor_in_innermost_frame(const LoadedProfile *profile, const IrCall *call, Anchor *anchor);
bool anchor_of_inlining(const LoadedProfile *profile, const IrLocation *frame, Anchor *anchor);

/* Anchors at one site keep their order. */
void anchors_sort(Arena *arena, Anchors *anchors);

/* The first anchor at each site, in the order of the text. */
Anchors anchors_first_at_sites(Arena *arena, Anchors anchors);

/* Without the block probes. */
Anchors anchors_calls(Arena *arena, Anchors anchors);

/* One for each site with a call target or an inlinee. */
Anchors anchors_of_record(Arena *arena, const LoadedProfile *profile, const SampleRecord *record);

/* The first anchor at the site, or NULL. */
const Anchor *anchors_at(Anchors anchors, SampleSite site);
#endif
