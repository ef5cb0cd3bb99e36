#include "matcher/memprof/match.h"

/* Both lists are sorted, so the candidates that start with given frames are neighbours. */
typedef struct {
    Arena *arena;
    MemprofCalls *calls;
    MemprofCandidates contexts, tails;
    MemprofMatches matches;
    IdMap seen[MEMPROF_MATCH_KINDS]; /* By the first candidate and the frame count. */
} Matcher;

static int order_candidates(const void *a, const void *b)
{
    const MemprofCandidate *first = a, *second = b;
    int order = memprof_stack_compare(first->stack, second->stack);
    return order ? order : ORDER_OF(first->index, second->index);
}

bool memprof_replaces(const MemprofContext *later, const MemprofContext *earlier,
                      const MemprofThresholds *thresholds)
{
    if (memprof_bytes(later) != memprof_bytes(earlier))
        return memprof_bytes(later) > memprof_bytes(earlier);
    return memprof_hint(later, thresholds) == MEMPROF_NOT_COLD;
}

static MemprofCandidates distinct_contexts(Arena *arena, const MemprofRecord *record,
                                           const MemprofThresholds *thresholds)
{
    const MemprofContext *contexts = record->contexts.items;
    MemprofCandidates all = {0};
    for (size_t i = 0; i < record->contexts.len; i++)
        vec_push(arena, &all, (MemprofCandidate){contexts[i].stack, i});
    vec_sort(&all, order_candidates);
    MemprofCandidates kept = {all.items};
    vec_each (candidate, &all) {
        if (kept.len == 0 || memprof_stack_compare(vec_last(&kept)->stack, candidate->stack) != 0)
            kept.items[kept.len++] = *candidate;
        else if (memprof_replaces(&contexts[candidate->index], &contexts[vec_last(&kept)->index],
                                  thresholds))
            *vec_last(&kept) = *candidate;
    }
    return kept;
}

/* The compiler may not have inlined what the profiled one did, so a call can start at any frame of
 * a call site up to the function's own. */
static MemprofCandidates tails_of_call_sites(Arena *arena, const MemprofRecord *record)
{
    MemprofCandidates tails = {0};
    for (size_t i = 0; i < record->call_sites.len; i++) {
        MemprofStack tail = record->call_sites.items[i].stack;
        for (; tail.len > 0; tail = memprof_stack_skip(tail, 1)) {
            vec_push(arena, &tails, (MemprofCandidate){tail, i});
            if (tail.items[0].function == record->guid)
                break;
        }
    }
    vec_sort(&tails, order_candidates);
    return tails;
}

static bool has_columns(MemprofCandidates candidates)
{
    vec_each (candidate, &candidates) {
        if (candidate->stack.items[0].column != 0)
            return true;
    }
    return false;
}

/* How many candidates start in a way that compares to `prefix` as less than `limit`. */
static size_t count_below(MemprofCandidates candidates, MemprofStack prefix, int limit)
{
    size_t low = 0, high = candidates.len;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        MemprofStack start = memprof_stack_head(candidates.items[middle].stack, prefix.len);
        if (memprof_stack_compare(start, prefix) < limit)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static MemprofCandidates starting_with(MemprofCandidates candidates, MemprofStack prefix)
{
    size_t first = count_below(candidates, prefix, 0), end = count_below(candidates, prefix, 1);
    return first < end ? (MemprofCandidates){candidates.items + first, end - first}
                       : (MemprofCandidates){0};
}

static bool has_head_of(MemprofCandidates candidates, MemprofStack key)
{
    return starting_with(candidates, memprof_stack_head(key, 1)).len > 0;
}

static void try_match(Matcher *m, MemprofMatchKind kind, const IrCall *call, MemprofStack key)
{
    MemprofCandidates all = kind == MEMPROF_MATCH_CALL_SITE ? m->tails : m->contexts;
    MemprofCandidates found = starting_with(all, key);
    if (found.len == 0)
        return;
    bool is_new;
    idmap_insert(m->arena, &m->seen[kind], (uint64_t)(found.items - all.items) << 32 | key.len,
                 &is_new);
    vec_push(m->arena, &m->matches, (MemprofMatch){kind, call, key.len, found, !is_new});
}

/* A profile may lack a call's inner frames. Only the first frame that it knows is tried. */
static void match_call(Matcher *m, const IrCall *call, MemprofStack key)
{
    while (key.len > 0 && !has_head_of(m->contexts, key) && !has_head_of(m->tails, key))
        key = memprof_stack_skip(key, 1);
    if (key.len == 0)
        return;
    if (memprof_is_allocation(m->calls, call) && has_head_of(m->contexts, key)) {
        try_match(m, MEMPROF_MATCH_ALLOCATION, call, key);
        return;
    }
    try_match(m, MEMPROF_MATCH_CALL_SITE, call, key);
    try_match(m, MEMPROF_MATCH_UNHINTABLE, call, key);
}

MemprofMatches memprof_match(Arena *arena, MemprofCalls *calls, const IrFunction *function,
                             const MemprofRecord *record, const MemprofThresholds *thresholds)
{
    Matcher m = {arena, calls, distinct_contexts(arena, record, thresholds),
                 tails_of_call_sites(arena, record)};
    bool with_columns = has_columns(m.contexts) || has_columns(m.tails);
    vec_each (call, &function->calls)
        match_call(&m, call, memprof_chain(calls, call, with_columns));
    return m.matches;
}
