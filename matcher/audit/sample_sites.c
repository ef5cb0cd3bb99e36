#include "matcher/audit/sample_sites.h"

#include "matcher/stale/placement.h"
#include "matcher/stale/renames.h"

/* The functions that a site of the profile was seen to call. */
typedef struct {
    const SampleTarget *items;
    size_t len;
} Callees;

static size_t count_before(MappedSites sites, uint64_t site_key)
{
    size_t low = 0, high = sites.len;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (sample_site_key(sites.items[middle].site) < site_key)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool can_reach(const FunctionFit *fit, const MappedSite *mapped, Callees callees)
{
    if (callees.len == 0 || mapped->is_indirect)
        return true;
    vec_each (callee, &callees)
        if (loaded_key(fit->profile, callee->name) == mapped->callee)
            return true;
    return false;
}

static SampleSite comparable(const FunctionFit *fit, SampleSite site)
{
    return (SampleSite){site.line, fit->by_lines_alone ? 0 : site.discriminator};
}

static Fate fate_among(const FunctionFit *fit, MappedSites sites, SampleSite site, Callees callees)
{
    uint64_t key = sample_site_key(comparable(fit, site));
    Fate best = FATE_LOST;
    for (size_t i = count_before(sites, key); i < sites.len && best != FATE_FRESH; i++) {
        const MappedSite *mapped = &sites.items[i];
        if (sample_site_key(comparable(fit, mapped->site)) != key)
            break;
        if (can_reach(fit, mapped, callees))
            best = mapped->has_moved ? FATE_RECOVERED : FATE_FRESH;
    }
    return best;
}

/* LLVM trusts an imported body, and one without a descriptor, unless it is marked. A gate cannot.
 */
bool fit_checksum_differs(const FunctionFit *fit, const SampleRecord *instance)
{
    const IrProbeDescriptor *descriptor = fit->function->descriptor;
    return fit->profile->traits.probe_based &&
           (!descriptor || descriptor->checksum != instance->checksum ||
            function_checksum_differs(fit->function, instance));
}

/* With another checksum, a probe's number means nothing until some call has been paired. */
static Fate fate_of_probe(const FunctionFit *fit, const SampleRecord *instance, SampleSite site,
                          Callees callees)
{
    if (!fit_checksum_differs(fit, instance))
        return callees.len == 0 ? FATE_FRESH : fate_among(fit, fit->unmoved, site, callees);
    if (fit->paired.len == 0)
        return FATE_LOST;
    Fate fate = fate_among(fit, fit->placed, site, callees);
    return MAX_OF(fate, FATE_RECOVERED);
}

/* Matching moves only calls. Another line is known to be wrong if the call above it has moved. */
static Fate fate_of_source_line(const FunctionFit *fit, SampleSite site, Callees callees)
{
    Fate fate = fate_among(fit, fit->placed, site, callees);
    /* Calls that the optimiser merged have line 0, which the profiled code did not have either. */
    if (fate == FATE_LOST && site.line & ANCHOR_NEGATIVE_LINE)
        return FATE_FRESH;
    if (fate != FATE_LOST || callees.len > 0)
        return fate;
    size_t above = count_before(fit->paired, sample_site_key((SampleSite){site.line, UINT32_MAX}));
    return above > 0 && fit->paired.items[above - 1].has_moved ? FATE_LOST : FATE_FRESH;
}

static Fate fate_of_site(const FunctionFit *fit, const SampleRecord *instance, SampleSite site,
                         Callees callees)
{
    if (fit->lacks_sites)
        return FATE_LOST;
    return fit->profile->traits.probe_based ? fate_of_probe(fit, instance, site, callees)
                                            : fate_of_source_line(fit, site, callees);
}

Fate fit_line(const FunctionFit *fit, const SampleRecord *instance, const SampleLine *line)
{
    return fate_of_site(fit, instance, line->site,
                        (Callees){line->targets.items, line->targets.len});
}

static Fate fate_of_inlinee(const FunctionFit *fit, const SampleRecord *instance,
                            const SampleInlinee *inlinee)
{
    SampleTarget callee = {inlinee->record->name};
    return fate_of_site(fit, instance, inlinee->site, (Callees){&callee, 1});
}

/* A probe stands for one call. Where a profile has more inlinees at it, the optimiser cut their
 * inline stacks short, and they belong to the one that fits. */
Fate fit_inlinee(const FunctionFit *fit, const SampleRecord *instance, const SampleInlinee *inlinee)
{
    Fate best = fate_of_inlinee(fit, instance, inlinee);
    if (best != FATE_LOST || !fit->profile->traits.probe_based)
        return best;
    const SampleInlinee *first = inlinee, *last = vec_last(&instance->inlinees);
    while (first > instance->inlinees.items &&
           sample_site_compare(first[-1].site, inlinee->site) == 0)
        first--;
    for (; first <= last && sample_site_compare(first->site, inlinee->site) == 0; first++) {
        Fate fate = fate_of_inlinee(fit, instance, first);
        best = MIN_OF(best, fate);
    }
    return best;
}

static MappedSite map_anchor(const FunctionFit *fit, const Anchor *anchor, SampleSite place)
{
    return (MappedSite){
        place, anchor->key, str_eq(anchor->callee.text, ANCHOR_ANY_CALLEE),
        sample_site_compare(comparable(fit, anchor->site), comparable(fit, place)) != 0};
}

static int mapped_site_order(const void *a, const void *b)
{
    return sample_site_compare(((const MappedSite *)a)->site, ((const MappedSite *)b)->site);
}

/* The anchors at one site all go where the first of them does. */
static MappedSites map_anchors(Arena *arena, const FunctionFit *fit, Anchors all, Anchors firsts,
                               const SampleSite *places)
{
    MappedSites sites = {0};
    vec_reserve(arena, &sites, all.len);
    vec_each (anchor, &all)
        vec_push(arena, &sites,
                 map_anchor(fit, anchor, places[anchors_at(firsts, anchor->site) - firsts.items]));
    vec_sort(&sites, mapped_site_order);
    return sites;
}

static void place_sites(Arena *arena, Arena *scratch, FunctionFit *fit, Anchors all,
                        uint32_t max_calls)
{
    Anchors firsts = anchors_first_at_sites(scratch, all);
    Anchors calls = anchors_calls(scratch, firsts);
    Anchors sampled = anchors_of_record(scratch, fit->profile, fit->record);
    if (MAX_OF(calls.len, sampled.len) > max_calls)
        return;
    AlignPairs pairs = renames_align(NULL, scratch, calls, sampled);
    vec_each (pair, &pairs) {
        const Anchor *call = &calls.items[pair->first];
        SampleSite place = sampled.items[pair->second].site;
        vec_push(arena, &fit->paired,
                 (MappedSite){place, call->key, .has_moved = place.line != call->site.line});
    }
    fit->placed =
        map_anchors(arena, fit, all, firsts, placement_find(scratch, firsts, sampled, pairs, NULL));
}

static void count_fates(FunctionFit *fit)
{
    memset(fit->calls, 0, sizeof fit->calls);
    memset(fit->samples, 0, sizeof fit->samples);
    vec_each (line, &fit->record->lines) {
        Fate fate = fit_line(fit, fit->record, line);
        fit->calls[fate] += line->targets.len > 0;
        saturate_add(&fit->samples[fate], line->count);
    }
    vec_each (inlinee, &fit->record->inlinees)
        fit->calls[fit_inlinee(fit, fit->record, inlinee)]++;
}

/* Gives each call of a line a site of its own, so that all take part in the alignment. */
static void number_within_lines(Anchors anchors)
{
    for (size_t i = 1; i < anchors.len; i++) {
        Anchor *anchor = &anchors.items[i];
        if (anchor->site.line == anchor[-1].site.line)
            anchor->site.discriminator =
                anchor[-1].site.discriminator + (anchor->key != anchor[-1].key);
    }
}

/* Renamed callees have the keys of their former names. */
static Anchors anchors_of_function(Arena *arena, const FitRules *rules,
                                   const ModuleFunction *function)
{
    Anchors anchors = anchors_of_instructions(arena, rules->profile, function->ir);
    const IrLocations *inlinings =
        idmap_get(&rules->inlinings, (uintptr_t)function->ir->subprogram);
    if (inlinings)
        anchors_add_inlinings(arena, rules->profile, &anchors, *inlinings);
    if (rules->by_lines_alone)
        number_within_lines(anchors);
    vec_each (anchor, &anchors) {
        const IdEntry *former = idmap_find(&rules->former_keys, anchor->key);
        if (former)
            anchor->key = former->number;
    }
    return anchors;
}

FunctionFit fit_function(Arena *arena, Arena *scratch, const FitRules *rules,
                         const ModuleFunction *function, const SampleRecord *flat_record)
{
    bool probe_based = rules->profile->traits.probe_based;
    FunctionFit fit = {rules->profile, function, flat_record,
                       .by_lines_alone = rules->by_lines_alone};
    Anchors all = anchors_of_function(scratch, rules, function);
    fit.lacks_sites =
        probe_based ? !function->descriptor && all.len == 0 : !function->ir->subprogram;
    vec_reserve(arena, &fit.unmoved, all.len);
    vec_each (anchor, &all)
        vec_push(arena, &fit.unmoved, map_anchor(&fit, anchor, anchor->site));
    fit.placed = fit.unmoved;
    count_fates(&fit);
    /* The flat record has the checksum of only one instance, so probes are always matched. */
    if (probe_based || fit.calls[FATE_LOST] > 0) {
        place_sites(arena, scratch, &fit, all, rules->max_calls);
        count_fates(&fit);
    }
    return fit;
}
