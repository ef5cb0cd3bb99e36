/* Builds a FunctionFit: maps the code's anchors into the profile, and sums up the flat record. */
#include "matcher/audit/sample_sites.h"
#include "matcher/stale/placement.h"
#include "matcher/stale/renames.h"
#include "matcher/stale/sites.h"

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

static void use_former_names(const FitRules *rules, Anchors anchors)
{
    vec_each (anchor, &anchors) {
        const IdEntry *former = idmap_find(rules->former_keys[0], anchor->key);
        if (!former)
            former = idmap_find(rules->former_keys[1], anchor->key);
        if (former)
            anchor->key = former->number;
    }
}

/* Each anchor is listed under its callee, and again for the samples that name none. */
static void add_mapped(Arena *arena, const FunctionFit *fit, MappedSites *sites,
                       const Anchor *anchor, SampleSite place)
{
    SampleSite own = fit_comparable_site(fit, anchor->site);
    place = fit_comparable_site(fit, place);
    const CodeSite *code = code_site_from(fit->code.sites, (SampleSite){own.line, 0});
    MappedSite mapped = {place, ANCHOR_NO_CALL, code ? code->line : 0,
                         sample_site_compare(own, place) != 0};
    vec_push(arena, sites, mapped);
    mapped.callee = str_eq(anchor->callee.text, ANCHOR_ANY_CALLEE) ? MAPPED_INDIRECT : anchor->key;
    if (mapped.callee != ANCHOR_NO_CALL)
        vec_push(arena, sites, mapped);
}

static MappedSites map_unmoved(Arena *arena, const FunctionFit *fit, Anchors all)
{
    MappedSites sites = {0};
    vec_reserve(arena, &sites, 2 * all.len);
    vec_each (anchor, &all)
        add_mapped(arena, fit, &sites, anchor, anchor->site);
    vec_sort(&sites, mapped_site_order);
    return sites;
}

/* The anchors at one site all go where the first of them does. */
static void map_placed(Arena *arena, FunctionFit *fit, Anchors all, Anchors firsts,
                       const SampleSite *places)
{
    bool drops_moves = fit_drops_moves(fit);
    fit->placed = (MappedSites){0};
    vec_reserve(arena, &fit->placed, 2 * all.len);
    vec_each (anchor, &all) {
        SampleSite place = places[anchors_at(firsts, anchor->site) - firsts.items];
        bool moves = sample_site_compare(anchor->site, place) != 0;
        if (moves)
            idmap_insert(arena, &fit->departures, sample_site_key(anchor->site), NULL);
        if (!moves || !drops_moves)
            add_mapped(arena, fit, &fit->placed, anchor, place);
    }
    vec_sort(&fit->placed, mapped_site_order);
}

static void place_sites(Arena *arena, Arena *scratch, FunctionFit *fit, Anchors all)
{
    Anchors firsts = anchors_first_at_sites(scratch, all);
    Anchors calls = anchors_calls(scratch, firsts);
    Anchors sampled = anchors_of_record(scratch, fit->rules->profile, fit->code.record);
    if (MAX_OF(calls.len, sampled.len) > fit->rules->max_calls)
        return;
    AlignPairs pairs = renames_align(NULL, scratch, calls, sampled);
    vec_each (pair, &pairs) {
        SampleSite own = calls.items[pair->first].site, place = sampled.items[pair->second].site;
        vec_push(arena, &fit->paired, (MappedSite){place, .has_moved = place.line != own.line});
    }
    map_placed(arena, fit, all, firsts, placement_find(scratch, firsts, sampled, pairs, NULL));
}

static bool has_code_on_line(const FunctionFit *fit, uint32_t line)
{
    const CodeSite *site = code_site_from(fit->code.sites, (SampleSite){line, 0});
    return site && site->site.line == line;
}

/* Takes the lines from `first` to `end`, of which the first has no code any more. They have shifted
 * if more of them meet code when they start at the next line that has some. */
static void check_for_insertion(Arena *arena, FunctionFit *fit, const SampleLine *first,
                                const SampleLine *end)
{
    const CodeSite *next = code_site_from(fit->code.sites, first->site);
    if (!next)
        return;
    uint32_t shift = next->site.line - first->site.line;
    size_t in_place = 0, shifted = 0;
    for (const SampleLine *line = first; line < end; line++) {
        in_place += has_code_on_line(fit, line->site.line);
        shifted += has_code_on_line(fit, line->site.line + shift);
    }
    for (const SampleLine *line = first; shifted > in_place && line < end; line++)
        idmap_insert(arena, &fit->shifted_lines, line->site.line, NULL);
}

/* Looks at each stretch of lines between two calls. One that ends at a call which is still in place
 * has not shifted. */
static void find_shifted_lines(Arena *arena, FunctionFit *fit)
{
    const SampleRecord *record = fit->code.record;
    const SampleLine *first_empty = NULL, *end = NULL;
    vec_each (line, &record->lines) {
        if (line->site.line & ANCHOR_NEGATIVE_LINE)
            break;
        end = line + 1;
        if (line->targets.len > 0) {
            if (first_empty && fit_line(fit, record, line).fate != FATE_FRESH)
                check_for_insertion(arena, fit, first_empty, line);
            first_empty = NULL;
        } else if (!first_empty && !fit_is_prologue(fit, line->site) &&
                   !has_code_on_line(fit, line->site.line)) {
            first_empty = line;
        }
    }
    if (first_empty)
        check_for_insertion(arena, fit, first_empty, end);
}

static bool lacks_a_call(const FunctionFit *fit)
{
    const SampleRecord *record = fit->code.record;
    vec_each (line, &record->lines)
        if (line->targets.len > 0 &&
            !fit_has_call(fit, line->site, line->targets.items, line->targets.len))
            return true;
    vec_each (inlinee, &record->inlinees)
        if (!fit_has_call(fit, inlinee->site, &(SampleTarget){inlinee->record->name}, 1))
            return true;
    return false;
}

static void count_call(Arena *arena, FunctionFit *fit, SampleSite site, Fate fate)
{
    fit->calls[fate]++;
    fates_keep_best(arena, &fit->call_fates, sample_site_key(site), fate);
}

static void count_fates(Arena *arena, FunctionFit *fit)
{
    const SampleRecord *record = fit->code.record;
    vec_each (line, &record->lines) {
        Fate fate = fit_line(fit, record, line).fate;
        counts_add(&fit->samples, fate, line->count);
        if (line->targets.len > 0)
            count_call(arena, fit, line->site, fate);
        else if (fate == FATE_LOST && line->count > 0)
            fit->has_lost_lines = true;
    }
    vec_each (inlinee, &record->inlinees)
        count_call(arena, fit, inlinee->site, fit_inlinee(fit, record, inlinee).fate);
}

FunctionFit sample_fit_function(Arena *arena, Arena *scratch, const FitRules *rules,
                                const FunctionCode *code)
{
    bool probe_based = rules->profile->traits.probe_based;
    Anchors all = code->anchors;
    if (rules->by_lines_alone)
        number_within_lines(all);
    use_former_names(rules, all);

    FunctionCode without_anchors = *code;
    without_anchors.anchors = (Anchors){0};
    FunctionFit fit = {rules, code_copy(arena, &without_anchors)};
    fit.lacks_sites = probe_based ? !code->descriptor && all.len == 0 : !code->subprogram;
    fit.placed = fit.unmoved = map_unmoved(arena, &fit, all);
    /* The flat record has the checksum of only one instance, so probes are always matched. */
    bool may_have_changed = probe_based || lacks_a_call(&fit);
    if (may_have_changed || (rules->settings.at_matching_point && rules->settings.salvages_sites))
        place_sites(arena, scratch, &fit, all);
    /* A compiler that salvages also moves the calls of unchanged code, if unsampled ones mislead
     * it. That says nothing about the other lines. */
    if (!may_have_changed)
        fit.paired.len = 0;
    if (!probe_based)
        find_shifted_lines(arena, &fit);
    count_fates(arena, &fit);
    return fit;
}
