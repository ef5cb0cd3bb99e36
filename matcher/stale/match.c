#include "matcher/stale/match.h"

#include "matcher/stale/order.h"
#include "matcher/stale/placement.h"
#include "matcher/stale/renames.h"
#include "matcher/stale/sites.h"

/* Joins a state once it has been judged after matching, which happens at most once. */
enum { STATE_IS_FINAL = 4 };

typedef struct {
    Arena *arena, *scratch; /* The second lasts for one function. */
    SampleMatch *match;
    Renames *renames; /* NULL unless they are looked for. */
} Matcher;

/* The function in hand. */
typedef struct {
    const Member *member;
    Anchors code, profile;
    FunctionSites *sites;
} Subject;

static SampleSite moved_site(const FunctionSites *sites, SampleSite site)
{
    const IdEntry *move = idmap_find(&sites->moves, sample_site_key(site));
    return move ? site_from_key(move->number) : site;
}

/* For each call of the profile, whether a call of the code with the very same name lies on it. */
static bool *find_hits(const Matcher *matcher, const Subject *subject, bool after_moves)
{
    bool *hits = NEW_ARRAY(matcher->scratch, bool, subject->profile.len);
    vec_each (anchor, &subject->code) {
        if (anchor->key == ANCHOR_NO_CALL)
            continue;
        SampleSite site = after_moves ? moved_site(subject->sites, anchor->site) : anchor->site;
        const Anchor *there = anchors_at(subject->profile, site);
        if (there && there->key == anchor->key)
            hits[there - subject->profile.items] = true;
    }
    return hits;
}

static IdEntry *state_entry(const Matcher *matcher, const Subject *subject, size_t call,
                            bool *added)
{
    uint64_t key = sample_site_key(subject->profile.items[call].site);
    return idmap_insert(matcher->arena, &subject->sites->states, key, added);
}

static void judge_in_place(const Matcher *matcher, const Subject *subject)
{
    const bool *hits = find_hits(matcher, subject, false);
    for (size_t i = 0; i < subject->profile.len; i++) {
        bool added;
        IdEntry *state = state_entry(matcher, subject, i, &added);
        if (added)
            state->number = hits[i] ? SITE_MATCHED : SITE_MISMATCHED;
    }
}

static void judge_after_moves(const Matcher *matcher, const Subject *subject)
{
    const bool *hits = find_hits(matcher, subject, true);
    for (size_t i = 0; i < subject->profile.len; i++) {
        IdEntry *state = state_entry(matcher, subject, i, NULL);
        SiteState if_hit = state->number == SITE_MATCHED ? SITE_MATCHED : SITE_RECOVERED;
        if (!(state->number & STATE_IS_FINAL))
            state->number = STATE_IS_FINAL | (hits[i] ? if_hit : SITE_MISMATCHED);
    }
}

static void store_moves(const Matcher *matcher, const Subject *subject, const SampleSite *places)
{
    for (size_t i = 0; i < subject->code.len; i++) {
        uint64_t from = sample_site_key(subject->code.items[i].site);
        uint64_t to = sample_site_key(places[i]);
        if (from != to && !idmap_find(&subject->sites->moves, from))
            idmap_insert(matcher->arena, &subject->sites->moves, from, NULL)->number = to;
    }
}

static void salvage(const Matcher *matcher, const Subject *subject, bool moves_sites)
{
    const MatchSettings *settings = &matcher->match->settings;
    Str name = subject->member->ir->name;
    Anchors calls = anchors_calls(matcher->scratch, subject->code), profile = subject->profile;
    trace_add(settings->trace, (Step){STEP_BEGIN_FUNCTION, name});
    if (calls.len == 0 || profile.len == 0)
        return;
    if (MAX_OF(calls.len, profile.len) > settings->thresholds.max_calls) {
        trace_add(settings->trace,
                  (Step){STEP_TOO_MANY_CALLS, name, .calls = {calls.len, profile.len}});
        return;
    }
    AlignPairs pairs = renames_align(matcher->renames, matcher->scratch, calls, profile);
    if (moves_sites)
        store_moves(
            matcher, subject,
            placement_find(matcher->scratch, subject->code, profile, pairs, settings->trace));
}

static Subject subject_new(const Matcher *matcher, const Member *member, const SampleRecord *record)
{
    const LoadedProfile *profile = matcher->match->roster->profile;
    uint64_t key = loaded_text_key(profile, member->selected_name);
    IdEntry *sites = idmap_insert(matcher->arena, &matcher->match->sites, key, NULL);
    if (!sites->value)
        sites->value = NEW(matcher->arena, FunctionSites);
    Anchors code = anchors_of_instructions(matcher->scratch, profile, member->ir);
    return (Subject){member, anchors_first_at_sites(matcher->scratch, code),
                     anchors_of_record(matcher->scratch, profile, record), sites->value};
}

static void match_function(const Matcher *matcher, const Member *member)
{
    const Roster *roster = matcher->match->roster;
    const SampleRecord *record = renames_record(matcher->renames, roster, member);
    if (!record)
        return;
    Subject subject = subject_new(matcher, member, record);
    judge_in_place(matcher, &subject);
    if (!matcher->match->settings.salvage_sites)
        return;
    bool moves_sites =
        !roster->profile->traits.probe_based || member_checksum_differs(member, record);
    if (moves_sites || matcher->renames)
        salvage(matcher, &subject, moves_sites);
    if (moves_sites)
        judge_after_moves(matcher, &subject);
}

void match_run(Arena *arena, SampleMatch *match)
{
    const MatchSettings *settings = &match->settings;
    Arena scratch = {0};
    Matcher matcher = {arena, &scratch, match};
    if (settings->salvage_names)
        matcher.renames = renames_new(arena, match->roster,
                                      (RenameRules){settings->thresholds, &match->roster->symbols,
                                                    settings->load_on_demand, settings->trace});
    Members order = order_by_module(arena, match->roster);
    vec_each (member, &order) {
        if (member_is_eligible(*member))
            match_function(&matcher, *member);
        arena_reset(&scratch);
    }
    arena_free(&scratch);
}

const FunctionSites *match_sites(const SampleMatch *match, const SampleRecord *record)
{
    return idmap_get(&match->sites, loaded_key(match->roster->profile, record->name));
}

SiteState sites_state(const FunctionSites *sites, SampleSite site)
{
    const IdEntry *state = idmap_find(&sites->states, sample_site_key(site));
    return state ? (SiteState)(state->number & (STATE_IS_FINAL - 1)) : SITE_MATCHED;
}

/* As in LLVM, a rename is kept under the full name, so a suffix that is cut hides it. */
static Str former_name(void *context, Str name)
{
    const Roster *roster = ((const SampleMatch *)context)->roster;
    const IrFunction *function = ir_module_function(roster->module, name);
    return function ? roster->members.items[function->index].rename.from.text : (Str){0};
}

static SampleSite site_in_profile(void *context, const SampleRecord *record, SampleSite site)
{
    const FunctionSites *sites = match_sites(context, record);
    return sites ? moved_site(sites, site) : site;
}

SampleLookup match_lookup(SampleMatch *match)
{
    return (SampleLookup){.profile = &match->roster->profile->file->profile,
                          .profile_name = former_name,
                          .profile_site = site_in_profile,
                          .context = match,
                          .remapper = match->remapper};
}
