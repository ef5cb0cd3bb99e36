#include "matcher/stale/placement.h"

typedef struct {
    Anchors code;
    SampleSite *places;
    Trace *trace;
    uint32_t shift;  /* Of the last pair, modulo 2^32. */
    size_t unpaired; /* The first anchor after that pair. */
} Placement;

static SampleSite shifted(const Placement *placement, size_t index, StepKind kind)
{
    SampleSite from = placement->code.items[index].site;
    SampleSite to = {from.line + placement->shift, from.discriminator};
    trace_add(placement->trace, (Step){kind, .move = {from, to}});
    return to;
}

static void place_pair(Placement *placement, size_t index, SampleSite partner)
{
    const Anchor *anchor = &placement->code.items[index];
    trace_add(placement->trace,
              (Step){STEP_CALL_PAIRED, anchor->callee.text, .move = {anchor->site, partner}});
    placement->places[index] = partner;
    placement->shift = partner.line - anchor->site.line;

    for (size_t i = (placement->unpaired + index + 1) / 2; i < index; i++) {
        SampleSite place = shifted(placement, i, STEP_SITE_RESHIFTED);
        /* LLVM announces every second placement, but never undoes a move. */
        if (sample_site_compare(placement->places[i], placement->code.items[i].site) == 0)
            placement->places[i] = place;
    }
    placement->unpaired = index + 1;
}

SampleSite *placement_find(Arena *arena, Anchors code, Anchors profile, AlignPairs pairs,
                           Trace *trace)
{
    Placement placement = {code, NEW_ARRAY(arena, SampleSite, code.len), trace};
    size_t calls = 0, paired = 0;
    for (size_t i = 0; i < code.len; i++) {
        bool is_call = code.items[i].key != ANCHOR_NO_CALL;
        if (is_call && paired < pairs.len && pairs.items[paired].first == calls)
            place_pair(&placement, i, profile.items[pairs.items[paired++].second].site);
        else
            placement.places[i] = shifted(&placement, i, STEP_SITE_SHIFTED);
        calls += is_call;
    }
    return placement.places;
}
