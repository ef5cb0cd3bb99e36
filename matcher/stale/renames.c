#include "matcher/stale/renames.h"

#include "matcher/stale/names.h"

/* Enough for 1,024 calls without a partner. */
enum { MOST_SEARCH_STEPS = 1 << 20 };

typedef struct Candidate Candidate;

/* Calls, each with its callee as a rename candidate, or NULL if the callee is none. */
typedef struct {
    Anchors anchors;
    Candidate **candidates;
    bool has_candidates;
} Calls;

/* One side of a possible rename: a new function, or an unused name of the profile. */
struct Candidate {
    uint32_t id;
    SampleName name;
    ModuleFunction *definition; /* Of a new function. */
    const SampleRecord *record; /* Of an unused name; may be NULL. */
    bool is_read_on_demand, has_been_read;
    Str base_name;
    bool has_calls; /* The rest is worked out when first needed. */
    Calls calls;
    uint64_t callee_bits; /* One bit of 64 for each callee. */
};

struct Renames {
    Arena *arena;
    FunctionTable *table;
    RenameRules rules;
    IdMap new_functions, unused_names; /* Candidates, by the key of their name. */
    IdMap verdicts;                    /* Whether a pair matches, by `pair_key`. */
    uint32_t candidate_count;
};

typedef struct {
    Renames *renames;
    Calls code, profile;
} CallLists;

static const LoadedProfile *profile_of(const Renames *renames)
{
    return renames->table->profile;
}

static Candidate *candidate_new(Renames *renames, SampleName name)
{
    Candidate *candidate = NEW(renames->arena, Candidate);
    *candidate = (Candidate){renames->candidate_count++, name,
                             .base_name = name_base(renames->arena, name.text)};
    return candidate;
}

static void note_if_new(Renames *renames, ModuleFunction *definition)
{
    const LoadedProfile *profile = profile_of(renames);
    if (!definition->ir->is_definition || function_table_own_record(renames->table, definition))
        return;
    uint64_t key = loaded_text_key(profile, definition->selected_name);
    if (idmap_find(&profile->mentioned, key))
        return;
    trace_add(renames->rules.trace, (Step){STEP_NEW_FUNCTION, definition->selected_name});
    Candidate *candidate = candidate_new(renames, sample_name(definition->ir->name));
    candidate->definition = definition;
    idmap_insert(renames->arena, &renames->new_functions, key, NULL)->value = candidate;
}

Renames *renames_new(Arena *arena, FunctionTable *table, RenameRules rules)
{
    Renames *renames = NEW(arena, Renames);
    *renames = (Renames){arena, table, rules};
    if (!table->profile->hides_callees)
        vec_each (definition, &table->functions)
            note_if_new(renames, definition);
    return renames;
}

static Candidate *unused_name_new(Renames *renames, SampleName name)
{
    Candidate *candidate = candidate_new(renames, name);
    candidate->record = sample_find_function(&profile_of(renames)->flat, name);
    if (!candidate->record && renames->rules.load_on_demand) {
        candidate->record = sample_find_function(&profile_of(renames)->file->profile, name);
        candidate->is_read_on_demand = candidate->record != NULL;
    }
    return candidate;
}

static Candidate *find_new_function(Renames *renames, const Anchor *call)
{
    return idmap_get(&renames->new_functions, call->key);
}

static Candidate *find_unused_name(Renames *renames, const Anchor *call)
{
    if (idmap_find(renames->rules.taken, call->key))
        return NULL;
    IdEntry *entry = idmap_insert(renames->arena, &renames->unused_names, call->key, NULL);
    if (!entry->value)
        entry->value = unused_name_new(renames, call->callee);
    return entry->value;
}

static Calls find_candidates(Renames *renames, Arena *arena, Anchors anchors,
                             Candidate *(*find)(Renames *, const Anchor *))
{
    Calls calls = {anchors, NEW_ARRAY(arena, Candidate *, anchors.len)};
    for (size_t i = 0; i < anchors.len; i++) {
        calls.candidates[i] = find(renames, &anchors.items[i]);
        calls.has_candidates |= calls.candidates[i] != NULL;
    }
    return calls;
}

static uint64_t callee_bit(const Anchor *call)
{
    return UINT64_C(1) << call->key % 64;
}

static void collect_calls(Renames *renames, Candidate *candidate)
{
    if (candidate->has_calls)
        return;
    candidate->has_calls = true;
    Arena *arena = renames->arena, scratch = {0};
    if (candidate->definition) {
        Anchors all =
            anchors_of_instructions(&scratch, profile_of(renames), candidate->definition->ir);
        Anchors calls = anchors_calls(arena, anchors_first_at_sites(&scratch, all));
        candidate->calls = find_candidates(renames, arena, calls, find_new_function);
    } else {
        Anchors calls = anchors_of_record(arena, profile_of(renames), candidate->record);
        candidate->calls = find_candidates(renames, arena, calls, find_unused_name);
    }
    arena_free(&scratch);
    vec_each (call, &candidate->calls.anchors)
        candidate->callee_bits |= callee_bit(call);
}

static uint64_t pair_key(const Candidate *function, const Candidate *unused)
{
    return (uint64_t)function->id << 32 | unused->id;
}

static bool are_equal(void *context, size_t in_code, size_t in_profile)
{
    const CallLists *both = context;
    return both->code.anchors.items[in_code].key == both->profile.anchors.items[in_profile].key;
}

static bool are_equal_or_known(void *context, size_t in_code, size_t in_profile)
{
    const CallLists *both = context;
    const Candidate *function = both->code.candidates[in_code];
    const Candidate *unused = both->profile.candidates[in_profile];
    const IdEntry *verdict = function && unused
                                 ? idmap_find(&both->renames->verdicts, pair_key(function, unused))
                                 : NULL;
    return are_equal(context, in_code, in_profile) || (verdict && verdict->number);
}

static AlignKeys keys_of(Arena *arena, Anchors calls)
{
    AlignKeys keys = {0};
    vec_reserve(arena, &keys, calls.len);
    vec_each (call, &calls)
        vec_push(arena, &keys, call->key);
    return keys;
}

static bool search(Arena *arena, CallLists both, AlignEqual *agree, AlignPairs *pairs)
{
    return align_lists(arena, both.code.anchors.len, both.profile.anchors.len, agree, &both,
                       MOST_SEARCH_STEPS, pairs);
}

static Calls calls_between(Calls calls, size_t start, size_t end)
{
    return (Calls){{calls.anchors.items + start, end - start}, calls.candidates + start};
}

/* Adds what the search pairs between each two of the pairs. */
static AlignPairs search_gaps(Arena *arena, CallLists both, AlignEqual *agree, AlignPairs pairs)
{
    AlignPairs all = {0};
    AlignPair start = {0};
    vec_push(arena, &pairs, (AlignPair){both.code.anchors.len, both.profile.anchors.len});
    vec_each (end, &pairs) {
        CallLists gap = {both.renames, calls_between(both.code, start.first, end->first),
                         calls_between(both.profile, start.second, end->second)};
        AlignPairs found;
        search(arena, gap, agree, &found);
        vec_each (pair, &found)
            vec_push(arena, &all,
                     (AlignPair){start.first + pair->first, start.second + pair->second});
        vec_push(arena, &all, *end);
        start = (AlignPair){end->first + 1, end->second + 1};
    }
    all.len--;
    return all;
}

/* Which renames are seen depends on the order of LLVM's search, which takes quadratic time. Where
 * that would be long, equal callees are paired first, and only the calls between them compared. */
static AlignPairs align_calls(Arena *arena, CallLists both, AlignEqual *agree)
{
    bool may_have_renames = both.code.has_candidates && both.profile.has_candidates;
    AlignPairs pairs;
    if (may_have_renames && search(arena, both, agree, &pairs))
        return pairs;
    pairs =
        align_keys(arena, keys_of(arena, both.code.anchors), keys_of(arena, both.profile.anchors));
    return may_have_renames ? search_gaps(arena, both, agree, pairs) : pairs;
}

/* In single precision, since the threshold must fall where LLVM's does. */
static float similarity_of(const Renames *renames, size_t pairs, const Candidate *function,
                           const Candidate *unused)
{
    size_t in_code = function->calls.anchors.len, in_profile = unused->calls.anchors.len;
    if (pairs == 0)
        return 0;
    if (renames->rules.thresholds.similarity == SIMILARITY_SYMMETRIC)
        return (float)pairs * 2 / (float)(in_code + in_profile);
    return (float)pairs / (float)in_profile;
}

static bool is_similar_enough(const Renames *renames, float similarity)
{
    return similarity * 100 > (float)renames->rules.thresholds.similarity_percent;
}

/* Whether the calls could ever be similar enough, whatever renames are found later. */
static bool could_be_similar(const Renames *renames, const Candidate *function,
                             const Candidate *unused)
{
    size_t pairs = 0;
    for (size_t i = 0; i < unused->calls.anchors.len; i++)
        pairs += (function->callee_bits & callee_bit(&unused->calls.anchors.items[i])) ||
                 (function->calls.has_candidates && unused->calls.candidates[i]);
    pairs = MIN_OF(pairs, function->calls.anchors.len);
    return is_similar_enough(renames, similarity_of(renames, pairs, function, unused));
}

static Step step_about(StepKind kind, const Candidate *function, const Candidate *unused)
{
    return (Step){kind, function->name.text, unused->name};
}

static void remember(Renames *renames, const Candidate *function, const Candidate *unused,
                     bool matches)
{
    idmap_insert(renames->arena, &renames->verdicts, pair_key(function, unused), NULL)->number =
        matches;
}

static Rename compare_calls(Renames *renames, Candidate *function, Candidate *unused)
{
    collect_calls(renames, function);
    collect_calls(renames, unused);
    if (MIN_OF(function->calls.anchors.len, unused->calls.anchors.len) <
            renames->rules.thresholds.min_calls ||
        (!renames->rules.trace && !could_be_similar(renames, function, unused)))
        return (Rename){0};

    Arena scratch = {0};
    CallLists both = {renames, function->calls, unused->calls};
    size_t pairs = align_calls(&scratch, both, are_equal_or_known).len;
    arena_free(&scratch);
    /* A later rename among the callees must not change this result. */
    remember(renames, function, unused, false);

    Step step = step_about(STEP_SIMILARITY, function, unused);
    step.similarity = similarity_of(renames, pairs, function, unused);
    trace_add(renames->rules.trace, step);
    if (!is_similar_enough(renames, step.similarity))
        return (Rename){0};
    return (Rename){RENAME_BY_CALLS, unused->name, step.similarity};
}

static void note_read_on_demand(Renames *renames, const Candidate *function, Candidate *unused)
{
    trace_add(renames->rules.trace, step_about(STEP_READ_RECORD, function, unused));
    if (!unused->has_been_read)
        vec_push(renames->arena, &renames->table->late_records, unused->record);
    unused->has_been_read = true;
}

static Rename compare_bodies(Renames *renames, Candidate *function, Candidate *unused)
{
    const ModuleFunction *definition = function->definition;
    if (unused->is_read_on_demand)
        note_read_on_demand(renames, function, unused);
    if (!unused->record || MIN_OF(definition->ir->block_count, unused->record->lines.len) <
                               renames->rules.thresholds.min_blocks)
        return (Rename){0};
    if (!definition->descriptor || definition->descriptor->checksum != unused->record->checksum)
        return compare_calls(renames, function, unused);
    trace_add(renames->rules.trace, step_about(STEP_SAME_CHECKSUM, function, unused));
    return (Rename){RENAME_BY_CHECKSUM, unused->name};
}

static Rename compare(Renames *renames, Candidate *function, Candidate *unused)
{
    if (function->base_name.len == 0 || !str_eq(function->base_name, unused->base_name))
        return compare_bodies(renames, function, unused);
    Step step = step_about(STEP_SAME_BASE_NAME, function, unused);
    step.base_name = function->base_name;
    trace_add(renames->rules.trace, step);
    return (Rename){RENAME_BY_BASE_NAME, unused->name};
}

/* A caller with many new callees asks about most pairs of them. So a refusal that would come out
 * the same next time is not stored, unless that is needed to trace it only once. */
static bool is_rename(Renames *renames, Candidate *function, Candidate *unused)
{
    const IdEntry *verdict = idmap_find(&renames->verdicts, pair_key(function, unused));
    if (verdict)
        return verdict->number;
    Rename rename = compare(renames, function, unused);
    bool matches = rename.evidence != RENAME_NONE;
    if (matches || renames->rules.trace)
        remember(renames, function, unused, matches);
    if (matches) {
        function->definition->rename = rename;
        trace_add(renames->rules.trace, step_about(STEP_RENAME, function, unused));
    }
    return matches;
}

static bool are_equal_or_renamed(void *context, size_t in_code, size_t in_profile)
{
    const CallLists *both = context;
    Candidate *function = both->code.candidates[in_code],
              *unused = both->profile.candidates[in_profile];
    return are_equal(context, in_code, in_profile) ||
           (function && unused && is_rename(both->renames, function, unused));
}

AlignPairs renames_align(Renames *renames, Arena *arena, Anchors code_calls, Anchors profile_calls)
{
    CallLists both = {renames, {code_calls}, {profile_calls}};
    if (renames)
        both.code = find_candidates(renames, arena, code_calls, find_new_function);
    if (both.code.has_candidates)
        both.profile = find_candidates(renames, arena, profile_calls, find_unused_name);
    return align_calls(arena, both, are_equal_or_renamed);
}

const SampleRecord *renames_record(const Renames *renames, const FunctionTable *table,
                                   const ModuleFunction *definition)
{
    if (!function_is_renamed(definition))
        return function_table_own_record(table, definition);
    uint64_t key = loaded_key(table->profile, definition->rename.from);
    const Candidate *former = idmap_get(&renames->unused_names, key);
    return former->record;
}
