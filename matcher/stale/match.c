#include "matcher/stale/match.h"

#include "matcher/stale/module_order.h"
#include "matcher/stale/placement.h"
#include "matcher/stale/renames.h"
#include "matcher/stale/sites.h"

/* A bit added to a SiteState once matching has set it. Matching sets each state only once. */
enum { STATE_IS_FINAL = 4 };

typedef struct {
    Arena *arena, *scratch; /* The second lasts for one function. */
    SampleMatch *match;
    Renames *renames; /* NULL unless they are looked for. */
} Matcher;

/* The function that is being matched. */
typedef struct {
    const ModuleFunction *function;
    Anchors code, profile;
    FunctionSites *sites;
} FunctionMatch;

static SampleSite moved_site(const FunctionSites *sites, SampleSite site)
{
    const IdEntry *move = idmap_find(&sites->moves, sample_site_key(site));
    return move ? site_from_key(move->number) : site;
}

/* For each call of the profile, whether a call of the code with the very same name lies on it. */
static bool *find_hits(const Matcher *matcher, const FunctionMatch *current, bool after_moves)
{
    bool *hits = NEW_ARRAY(matcher->scratch, bool, current->profile.len);
    vec_each (anchor, &current->code) {
        if (anchor->key == ANCHOR_NO_CALL)
            continue;
        SampleSite site = after_moves ? moved_site(current->sites, anchor->site) : anchor->site;
        const Anchor *there = anchors_at(current->profile, site);
        if (there && there->key == anchor->key)
            hits[there - current->profile.items] = true;
    }
    return hits;
}

static IdEntry *state_entry(const Matcher *matcher, const FunctionMatch *current, size_t call,
                            bool *added)
{
    uint64_t key = sample_site_key(current->profile.items[call].site);
    return idmap_insert(matcher->arena, &current->sites->states, key, added);
}

static void set_states_before_moves(const Matcher *matcher, const FunctionMatch *current)
{
    const bool *hits = find_hits(matcher, current, false);
    for (size_t i = 0; i < current->profile.len; i++) {
        bool added;
        IdEntry *state = state_entry(matcher, current, i, &added);
        if (added)
            state->number = hits[i] ? SITE_MATCHED : SITE_MISMATCHED;
    }
}

static void set_states_after_moves(const Matcher *matcher, const FunctionMatch *current)
{
    const bool *hits = find_hits(matcher, current, true);
    for (size_t i = 0; i < current->profile.len; i++) {
        IdEntry *state = state_entry(matcher, current, i, NULL);
        SiteState if_hit = state->number == SITE_MATCHED ? SITE_MATCHED : SITE_RECOVERED;
        if (!(state->number & STATE_IS_FINAL))
            state->number = STATE_IS_FINAL | (hits[i] ? if_hit : SITE_MISMATCHED);
    }
}

static void store_moves(const Matcher *matcher, const FunctionMatch *current,
                        const SampleSite *places)
{
    for (size_t i = 0; i < current->code.len; i++) {
        uint64_t from = sample_site_key(current->code.items[i].site);
        uint64_t to = sample_site_key(places[i]);
        if (from != to && !idmap_find(&current->sites->moves, from))
            idmap_insert(matcher->arena, &current->sites->moves, from, NULL)->number = to;
    }
}

static void salvage(const Matcher *matcher, const FunctionMatch *current, bool moves_sites)
{
    const MatchSettings *settings = &matcher->match->settings;
    Str name = current->function->ir->name;
    Anchors calls = anchors_calls(matcher->scratch, current->code), profile = current->profile;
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
            matcher, current,
            placement_find(matcher->scratch, current->code, profile, pairs, settings->trace));
}

static FunctionMatch function_match_new(const Matcher *matcher, const ModuleFunction *function,
                                        const SampleRecord *record)
{
    const LoadedProfile *profile = matcher->match->table->profile;
    uint64_t key = loaded_text_key(profile, function->selected_name);
    IdEntry *sites = idmap_insert(matcher->arena, &matcher->match->sites, key, NULL);
    if (!sites->value)
        sites->value = NEW(matcher->arena, FunctionSites);
    if (function_is_renamed(function))
        idmap_insert(matcher->arena, &matcher->match->renamed_sites,
                     loaded_key(profile, record->name), NULL)
            ->value = sites->value;
    Anchors code = anchors_of_instructions(matcher->scratch, profile, function->ir);
    return (FunctionMatch){function, anchors_first_at_sites(matcher->scratch, code),
                           anchors_of_record(matcher->scratch, profile, record), sites->value};
}

static void match_function(const Matcher *matcher, const ModuleFunction *function)
{
    const FunctionTable *table = matcher->match->table;
    const SampleRecord *record = renames_record(matcher->renames, table, function);
    if (!record)
        return;
    FunctionMatch current = function_match_new(matcher, function, record);
    set_states_before_moves(matcher, &current);
    if (!matcher->match->settings.salvage_sites)
        return;
    bool moves_sites =
        !table->profile->traits.probe_based || function_checksum_differs(function, record);
    if (moves_sites || matcher->renames)
        salvage(matcher, &current, moves_sites);
    if (moves_sites)
        set_states_after_moves(matcher, &current);
}

void match_run(Arena *arena, SampleMatch *match)
{
    const MatchSettings *settings = &match->settings;
    Arena scratch = {0};
    Matcher matcher = {arena, &scratch, match};
    if (settings->salvage_names)
        matcher.renames = renames_new(arena, match->table,
                                      (RenameRules){settings->thresholds, &match->table->symbols,
                                                    settings->load_on_demand, settings->trace});
    ModuleFunctions order = order_by_module(arena, match->table);
    vec_each (function, &order) {
        if (function_is_eligible(*function))
            match_function(&matcher, *function);
        arena_reset(&scratch);
    }
    arena_free(&scratch);
}

const FunctionSites *match_sites(const SampleMatch *match, const SampleRecord *record)
{
    return idmap_get(&match->sites, loaded_key(match->table->profile, record->name));
}

SiteState sites_state(const FunctionSites *sites, SampleSite site)
{
    const IdEntry *state = idmap_find(&sites->states, sample_site_key(site));
    return state ? (SiteState)(state->number & (STATE_IS_FINAL - 1)) : SITE_MATCHED;
}

/* As in LLVM, a rename is kept under the full name, so a suffix that is cut hides it. */
static Str former_name(void *context, Str name)
{
    const FunctionTable *table = ((const SampleMatch *)context)->table;
    const IrFunction *function = ir_module_function(table->module, name);
    return function ? table->functions.items[function->index].rename.from.text : (Str){0};
}

static SampleSite site_in_profile(void *context, const SampleRecord *record, SampleSite site)
{
    const SampleMatch *match = context;
    const FunctionSites *sites = match_sites(match, record);
    if (!sites)
        sites = idmap_get(&match->renamed_sites, loaded_key(match->table->profile, record->name));
    return sites ? moved_site(sites, site) : site;
}

SampleLookup match_lookup(SampleMatch *match)
{
    return (SampleLookup){.profile = &match->table->profile->file->profile,
                          .profile_name = former_name,
                          .profile_site = site_in_profile,
                          .context = match,
                          .remapper = match->remapper};
}
