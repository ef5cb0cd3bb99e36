#include "matcher/stale/placement.h"

typedef struct {
    Anchors code;
    SampleSite *places;
    Trace *trace;
    uint32_t shift;  /* Of the last pair, modulo 2^32. */
    size_t unpaired; /* The first anchor after that pair. */
} Placer;

static SampleSite shifted(const Placer *placer, size_t index, StepKind kind)
{
    SampleSite from = placer->code.items[index].site;
    SampleSite to = {from.line + placer->shift, from.discriminator};
    trace_add(placer->trace, (Step){kind, .move = {from, to}});
    return to;
}

static void place_pair(Placer *placer, size_t index, SampleSite partner)
{
    const Anchor *anchor = &placer->code.items[index];
    trace_add(placer->trace,
              (Step){STEP_CALL_PAIRED, anchor->callee.text, .move = {anchor->site, partner}});
    placer->places[index] = partner;
    placer->shift = partner.line - anchor->site.line;

    for (size_t i = (placer->unpaired + index + 1) / 2; i < index; i++) {
        SampleSite place = shifted(placer, i, STEP_SITE_RESHIFTED);
        /* LLVM announces every second placement, but never undoes a move. */
        if (sample_site_compare(placer->places[i], placer->code.items[i].site) == 0)
            placer->places[i] = place;
    }
    placer->unpaired = index + 1;
}

SampleSite *placement_find(Arena *arena, Anchors code, Anchors profile, AlignPairs pairs,
                           Trace *trace)
{
    Placer placer = {code, NEW_ARRAY(arena, SampleSite, code.len), trace};
    size_t calls = 0, paired = 0;
    for (size_t i = 0; i < code.len; i++) {
        bool is_call = code.items[i].key != ANCHOR_NO_CALL;
        if (is_call && paired < pairs.len && pairs.items[paired].first == calls)
            place_pair(&placer, i, profile.items[pairs.items[paired++].second].site);
        else
            placer.places[i] = shifted(&placer, i, STEP_SITE_SHIFTED);
        calls += is_call;
    }
    return placer.places;
}
