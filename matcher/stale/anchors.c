#include "matcher/stale/anchors.h"

#include "matcher/stale/names.h"
#include "matcher/stale/sites.h"

/* Shorter lists are sorted by insertion. */
enum { FEW_ANCHORS = 32 };

static Anchor anchor_new(const LoadedProfile *profile, SampleSite site, SampleName callee)
{
    if (sample_name_is_md5(callee))
        return (Anchor){site, callee, callee.md5};
    if (callee.text.len == 0)
        return (Anchor){site, callee, ANCHOR_NO_CALL};
    return (Anchor){site, callee,
                    profile->hides_callees ? str_hash(callee.text) : loaded_key(profile, callee)};
}

static bool precedes(const Anchor *a, const Anchor *b)
{
    return sample_site_key(a->site) < sample_site_key(b->site);
}

static void sort_by_insertion(Anchor *items, size_t count)
{
    for (size_t next = 1; next < count; next++) {
        Anchor moving = items[next];
        size_t place = next;
        for (; place > 0 && precedes(&moving, &items[place - 1]); place--)
            items[place] = items[place - 1];
        items[place] = moving;
    }
}

/* A merge sort, as anchors at one site must keep their order. `spare` holds half of them. */
static void sort_stably(Anchor *items, size_t count, Anchor *spare)
{
    if (count <= FEW_ANCHORS) {
        sort_by_insertion(items, count);
        return;
    }
    size_t half = count / 2;
    sort_stably(items, half, spare);
    sort_stably(items + half, count - half, spare);
    memcpy(spare, items, half * sizeof *items);
    for (size_t left = 0, right = half, out = 0; left < half; out++) {
        bool takes_right = right < count && precedes(&items[right], &spare[left]);
        items[out] = takes_right ? items[right++] : spare[left++];
    }
}

void anchors_sort(Arena *arena, Anchors *anchors)
{
    Anchor *spare = anchors->len > FEW_ANCHORS ? NEW_ARRAY(arena, Anchor, anchors->len / 2) : NULL;
    sort_stably(anchors->items, anchors->len, spare);
}

static bool is_anchor(SampleTraits traits, const IrCall *call)
{
    if (!call->location)
        return false;
    if (call->kind == IR_CALL_PROBE)
        return traits.probe_based;
    return !traits.probe_based || discriminator_is_probe(call->location->scope->discriminator);
}

static Anchor anchor_of_own_call(const LoadedProfile *profile, const IrCall *call)
{
    if (call->kind == IR_CALL_PROBE)
        return anchor_new(profile, (SampleSite){call->probe_id, 0}, sample_name(STR("")));
    Str callee =
        call->callee ? name_selected(call->callee->name, profile->keep_unique) : ANCHOR_ANY_CALLEE;
    return anchor_new(profile, site_of_frame(profile->traits, call->location), sample_name(callee));
}

static Anchor anchor_of_inlined_call(const LoadedProfile *profile, const IrLocation *frame)
{
    return anchor_new(profile, site_of_frame(profile->traits, frame->inlined_at),
                      sample_name(frame->scope->subprogram->name));
}

static Anchor anchor_of_call(const LoadedProfile *profile, const IrCall *call)
{
    const IrLocation *frame = call->location;
    if (!frame->inlined_at)
        return anchor_of_own_call(profile, call);
    while (frame->inlined_at->inlined_at)
        frame = frame->inlined_at;
    return anchor_of_inlined_call(profile, frame);
}

Anchors anchors_of_instructions(Arena *arena, const LoadedProfile *profile,
                                const IrFunction *function)
{
    Anchors anchors = {0};
    vec_reserve(arena, &anchors, function->calls.len);
    vec_each (call, &function->calls)
        if (is_anchor(profile->traits, call))
            vec_push(arena, &anchors, anchor_of_call(profile, call));
    anchors_sort(arena, &anchors);
    return anchors;
}

bool anchor_in_innermost_frame(const LoadedProfile *profile, const IrCall *call, Anchor *anchor)
{
    if (!is_anchor(profile->traits, call))
        return false;
    *anchor = anchor_of_own_call(profile, call);
    return true;
}

bool anchor_of_inlining(const LoadedProfile *profile, const IrLocation *frame, Anchor *anchor)
{
    *anchor = anchor_of_inlined_call(profile, frame);
    return is_anchor(profile->traits, &(IrCall){.location = frame->inlined_at});
}

Anchors anchors_first_at_sites(Arena *arena, Anchors anchors)
{
    Anchors firsts = {0};
    vec_reserve(arena, &firsts, anchors.len);
    vec_each (anchor, &anchors)
        if (firsts.len == 0 || precedes(vec_last(&firsts), anchor))
            vec_push(arena, &firsts, *anchor);
    return firsts;
}

Anchors anchors_calls(Arena *arena, Anchors anchors)
{
    Anchors calls = {0};
    vec_reserve(arena, &calls, anchors.len);
    vec_each (anchor, &anchors)
        if (anchor->key != ANCHOR_NO_CALL)
            vec_push(arena, &calls, *anchor);
    return calls;
}

static Anchors callees_of_record(Arena *arena, const LoadedProfile *profile,
                                 const SampleRecord *record)
{
    Anchors callees = {0};
    vec_each (line, &record->lines)
        vec_each (target, &line->targets)
            vec_push(arena, &callees, anchor_new(profile, line->site, target->name));
    vec_each (inlinee, &record->inlinees)
        vec_push(arena, &callees, anchor_new(profile, inlinee->site, inlinee->record->name));
    anchors_sort(arena, &callees);
    return callees;
}

Anchors anchors_of_record(Arena *arena, const LoadedProfile *profile, const SampleRecord *record)
{
    Anchors callees = callees_of_record(arena, profile, record);
    Anchors anchors = {callees.items, 0, callees.cap};
    vec_each (callee, &callees) {
        if (callee->site.line & ANCHOR_NEGATIVE_LINE)
            continue;
        if (anchors.len == 0 || precedes(vec_last(&anchors), callee))
            anchors.items[anchors.len++] = *callee;
        else
            *vec_last(&anchors) = anchor_new(profile, callee->site, sample_name(ANCHOR_ANY_CALLEE));
    }
    return anchors;
}

const Anchor *anchors_at(Anchors anchors, SampleSite site)
{
    size_t index = sites_count_before(anchors.items, anchors.len, sizeof(Anchor), site);
    bool found = index < anchors.len && sample_site_compare(anchors.items[index].site, site) == 0;
    return found ? &anchors.items[index] : NULL;
}
