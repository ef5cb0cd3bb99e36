#include "matcher/audit/sample_sites.h"

#include "matcher/stale/runtime_library.h"
#include "matcher/stale/sites.h"

/* The functions that a site of the profile was seen to call. */
typedef struct {
    const SampleTarget *items;
    size_t len;
} Callees;

static bool is_probe_based(const FunctionFit *fit)
{
    return fit->rules->profile->traits.probe_based;
}

SampleSite fit_comparable_site(const FunctionFit *fit, SampleSite site)
{
    return (SampleSite){site.line, fit->rules->by_lines_alone ? 0 : site.discriminator};
}

int mapped_site_order(const void *first, const void *second)
{
    const MappedSite *a = first, *b = second;
    int order = sample_site_compare(a->site, b->site);
    if (order == 0)
        order = ORDER_OF(a->callee, b->callee);
    return order ? order : ORDER_OF(a->has_moved, b->has_moved);
}

static const MappedSite *find_mapped(MappedSites sites, SampleSite site, uint64_t callee)
{
    for (int has_moved = 0; sites.len > 0 && has_moved < 2; has_moved++) {
        MappedSite wanted = {site, callee, .has_moved = has_moved};
        const MappedSite *found =
            bsearch(&wanted, sites.items, sites.len, sizeof wanted, mapped_site_order);
        if (found)
            return found;
    }
    return NULL;
}

/* An anchor at the site that can reach one of the callees, if possible one that has not moved. */
static const MappedSite *find_anchor(const FunctionFit *fit, MappedSites sites, SampleSite site,
                                     Callees callees)
{
    site = fit_comparable_site(fit, site);
    const MappedSite *best =
        find_mapped(sites, site, callees.len > 0 ? MAPPED_INDIRECT : ANCHOR_NO_CALL);
    vec_each (callee, &callees) {
        const MappedSite *found =
            find_mapped(sites, site, loaded_key(fit->rules->profile, callee->name));
        if (found && (!best || best->has_moved))
            best = found;
    }
    return best;
}

bool fit_has_call(const FunctionFit *fit, SampleSite site, const SampleTarget *callees,
                  size_t count)
{
    return site.line & ANCHOR_NEGATIVE_LINE ||
           find_anchor(fit, fit->unmoved, site, (Callees){callees, count});
}

static SiteVerdict verdict_of_anchor(const MappedSite *anchor)
{
    if (!anchor)
        return (SiteVerdict){FATE_LOST};
    return (SiteVerdict){anchor->has_moved ? FATE_RECOVERED : FATE_FRESH, .line = anchor->line};
}

/* LLVM trusts an imported body, and one without a descriptor, unless it is marked. A gate cannot.
 */
bool fit_checksum_differs(const FunctionFit *fit, const SampleRecord *instance)
{
    const FunctionCode *code = &fit->code;
    return is_probe_based(fit) &&
           (!code->descriptor || code->descriptor->checksum != instance->checksum ||
            (code->definition && function_checksum_differs(code->definition, instance)));
}

/* The checksum vouches for a probe that the inlined copies have lost, but not for its callee. */
static SiteVerdict verdict_of_unchanged_probe(const FunctionFit *fit, SampleSite site,
                                              Callees callees)
{
    const MappedSite *probe = find_anchor(fit, fit->unmoved, site, (Callees){0});
    bool fits = callees.len == 0 || (!probe && !fit->code.definition) ||
                find_anchor(fit, fit->unmoved, site, callees);
    return (SiteVerdict){fits ? FATE_FRESH : FATE_LOST, .line = probe ? probe->line : 0};
}

/* With another checksum, a probe's number means nothing until some call has been paired. */
static SiteVerdict verdict_of_changed_probe(const FunctionFit *fit, SampleSite site,
                                            Callees callees)
{
    SiteVerdict verdict = verdict_of_anchor(
        fit->paired.len > 0 ? find_anchor(fit, fit->placed, site, callees) : NULL);
    verdict.fate = MAX_OF(verdict.fate, FATE_RECOVERED);
    return verdict;
}

bool fit_is_prologue(const FunctionFit *fit, SampleSite site)
{
    const IrSubprogram *subprogram = fit->code.subprogram;
    return site.line == 0 || (subprogram && subprogram->line + site.line == subprogram->scope_line);
}

/* The code generator drops discriminators, and adds flow-sensitive ones. */
static bool has_code(const FunctionFit *fit, SampleSite site)
{
    if (site.discriminator != 0 && !fit->rules->by_lines_alone &&
        !fit->rules->profile->traits.flow_sensitive)
        return code_site_at(fit->code.sites, site) != NULL;
    const CodeSite *code = code_site_from(fit->code.sites, (SampleSite){site.line, 0});
    return fit_is_prologue(fit, site) || (code && code->site.line == site.line);
}

/* Matching moves only calls. Any other line has shifted if the call above it has. */
static bool has_shifted(const FunctionFit *fit, SampleSite site)
{
    size_t above = sites_count_before(fit->paired.items, fit->paired.len, sizeof(MappedSite),
                                      (SampleSite){site.line, UINT32_MAX});
    return (above > 0 && fit->paired.items[above - 1].has_moved) ||
           idmap_find(&fit->shifted_lines, site.line);
}

/* The optimiser and the code generator add such calls, so the code need not have them yet. */
static bool are_library_functions(Callees callees)
{
    vec_each (callee, &callees)
        if (!library_has_name(callee->name.text))
            return false;
    return true;
}

static Fate fate_without_anchor(const FunctionFit *fit, SampleSite site, Callees callees)
{
    /* What the optimiser merged has line 0, and so says nothing about where it came from. */
    if (site.line & ANCHOR_NEGATIVE_LINE)
        return FATE_UNCHECKED;
    return has_code(fit, site) && !has_shifted(fit, site) && are_library_functions(callees)
               ? FATE_FRESH
               : FATE_LOST;
}

static SiteVerdict verdict_of_source_line(const FunctionFit *fit, SampleSite site, Callees callees)
{
    const MappedSite *anchor = find_anchor(fit, fit->placed, site, callees);
    if (anchor)
        return verdict_of_anchor(anchor);
    uint32_t line = site.line & ANCHOR_NEGATIVE_LINE ? 0 : fit->code.subprogram->line + site.line;
    return (SiteVerdict){fate_without_anchor(fit, site, callees), .line = line};
}

static SiteVerdict verdict_of_site(const FunctionFit *fit, const SampleRecord *instance,
                                   SampleSite site, Callees callees)
{
    if (fit->lacks_sites)
        return (SiteVerdict){FATE_LOST};
    if (!is_probe_based(fit))
        return verdict_of_source_line(fit, site, callees);
    return fit_checksum_differs(fit, instance) ? verdict_of_changed_probe(fit, site, callees)
                                               : verdict_of_unchanged_probe(fit, site, callees);
}

bool fit_drops_moves(const FunctionFit *fit)
{
    return fit->rules->settings.at_matching_point && fit->code.definition &&
           function_is_renamed(fit->code.definition);
}

/* Whether the compiler's lookup leads from some instruction to the site. */
static bool is_applied(const FunctionFit *fit, const SampleRecord *instance, SampleSite site,
                       Callees callees)
{
    AuditSettings settings = fit->rules->settings;
    bool differs = fit_checksum_differs(fit, instance);
    if (!settings.at_matching_point || (differs && !settings.salvages_sites))
        return false;
    bool moves =
        settings.salvages_sites && !fit_drops_moves(fit) && (differs || !is_probe_based(fit));
    if (find_anchor(fit, moves ? fit->placed : fit->unmoved, site, callees))
        return true;
    const CodeSite *code = code_site_at(fit->code.sites, site);
    return callees.len == 0 && code && code->takes_samples &&
           !(moves && idmap_find(&fit->departures, sample_site_key(site)));
}

SiteVerdict fit_line(const FunctionFit *fit, const SampleRecord *instance, const SampleLine *line)
{
    Callees callees = {line->targets.items, line->targets.len};
    SiteVerdict verdict = verdict_of_site(fit, instance, line->site, callees);
    verdict.is_applied = is_applied(fit, instance, line->site, (Callees){0});
    return verdict;
}

/* The best fate of what the flat record calls at the site. */
static Fate fate_of_any_call(const FunctionFit *fit, SampleSite site)
{
    const IdEntry *known = idmap_find(&fit->call_fates, sample_site_key(site));
    return known ? (Fate)known->number : FATE_LOST;
}

/* A probe stands for one call. Where a profile has more inlinees at it, the optimiser cut their
 * inline stacks short, and they belong to the one that fits. The same goes for an inlinee that was
 * made of a context, which its attributes show. */
SiteVerdict fit_inlinee(const FunctionFit *fit, const SampleRecord *instance,
                        const SampleInlinee *inlinee)
{
    Callees callee = {&(SampleTarget){inlinee->record->name}, 1};
    SiteVerdict verdict = verdict_of_site(fit, instance, inlinee->site, callee);
    verdict.is_applied = is_applied(fit, instance, inlinee->site, callee);
    if (verdict.fate == FATE_LOST && (is_probe_based(fit) || inlinee->record->attributes != 0)) {
        Fate at_best = fit_checksum_differs(fit, instance) ? FATE_RECOVERED : FATE_FRESH;
        verdict.fate = MAX_OF(fate_of_any_call(fit, inlinee->site), at_best);
    }
    return verdict;
}

/* A tail call leaves no frame, so the next frame may be a callee's callee. A function that has no
 * record of its own has no checksum in the profile, and is judged by its call alone. */
Fate fit_context_call(const FunctionFit *fit, SampleSite site, SampleName callee)
{
    Callees callees = {&(SampleTarget){callee}, 1};
    const SampleRecord *record = fit->code.record;
    bool lacks_checksum = is_probe_based(fit) && record->checksum == 0;
    if (lacks_checksum && find_anchor(fit, fit->unmoved, site, callees))
        return FATE_FRESH;
    Fate fate = verdict_of_site(fit, record, site, callees).fate;
    return fate == FATE_LOST ? fate_of_any_call(fit, site) : fate;
}
