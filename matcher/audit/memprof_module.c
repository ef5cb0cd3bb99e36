#include "matcher/audit/memprof_module.h"

#include "matcher/memprof/match.h"

typedef struct {
    Arena *arena, scratch; /* The second lasts for one function. */
    const MemprofThresholds *thresholds;
    MemprofCalls calls;
    MemprofDrift drift;
    MemprofModuleFit fit;
} Fitter;

uint64_t memprof_frame_key(const MemprofFrame *frame)
{
    uint64_t parts[] = {frame->function, (uint64_t)frame->line_offset << 32 | frame->column};
    return str_hash((Str){(const char *)parts, sizeof parts});
}

void memprof_improve_fate(Arena *arena, IdMap *fates, uint64_t key, MemprofFate fate)
{
    bool is_new;
    IdEntry *entry = idmap_insert(arena, fates, key, &is_new);
    if (is_new || fate < entry->number)
        entry->number = fate;
}

/* Notes the frames as the profile has them, wherever undrifting has put them. */
static void note_frames(Fitter *f, const MemprofRecord *record, const MemprofMatch *match,
                        MemprofFate fate)
{
    vec_each (candidate, &match->candidates) {
        MemprofStack whole = match->kind == MEMPROF_MATCH_CALL_SITE
                                 ? record->call_sites.items[candidate->index].stack
                                 : record->contexts.items[candidate->index].stack;
        MemprofStack tail = memprof_stack_skip(whole, whole.len - candidate->stack.len);
        MemprofStack matched = memprof_stack_head(tail, match->frame_count);
        vec_each (frame, &matched)
            memprof_improve_fate(f->arena, &f->fit.frames, memprof_frame_key(frame), fate);
    }
}

static size_t count_shared_frames(MemprofStack a, MemprofStack b)
{
    size_t count = 0;
    while (count < a.len && count < b.len &&
           !memprof_stack_compare((MemprofStack){&a.items[count], 1},
                                  (MemprofStack){&b.items[count], 1}))
        count++;
    return count;
}

static bool is_cold(const Fitter *f, const MemprofRecord *record, const MemprofCandidate *candidate)
{
    return memprof_hint(&record->contexts.items[candidate->index], f->thresholds) == MEMPROF_COLD;
}

/* For each candidate, the most frames that it shares with one of the other temperature; 0 if there
 * is none. The candidates are sorted, so on either side the nearest such one shares the most. */
static size_t *count_ambiguous_frames(Fitter *f, const MemprofRecord *record,
                                      MemprofCandidates candidates)
{
    size_t *most = NEW_ARRAY(&f->scratch, size_t, candidates.len);
    for (int backwards = 0; backwards < 2; backwards++) {
        size_t shared = 0;
        for (size_t step = 1; step < candidates.len; step++) {
            size_t i = backwards ? candidates.len - 1 - step : step;
            const MemprofCandidate *own = &candidates.items[i];
            const MemprofCandidate *passed = backwards ? own + 1 : own - 1;
            size_t with_passed = count_shared_frames(own->stack, passed->stack);
            bool is_alike = is_cold(f, record, own) == is_cold(f, record, passed);
            shared = is_alike ? MIN_OF(shared, with_passed) : with_passed;
            most[i] = MAX_OF(most[i], shared);
        }
    }
    return most;
}

static void note_contexts(Fitter *f, MemprofRecordFit *fit, const MemprofMatch *match,
                          MemprofFate fate)
{
    const size_t *ambiguous = count_ambiguous_frames(f, fit->record, match->candidates);
    for (size_t i = 0; i < match->candidates.len; i++) {
        const MemprofCandidate *candidate = &match->candidates.items[i];
        MemprofContextFit *context = &fit->contexts[candidate->index];
        /* Undrifting would readily move a context from a malloc to an operator new nearby. */
        if (fate == MEMPROF_RECOVERED ? context->fate == MEMPROF_LOST : fate < context->fate)
            *context = (MemprofContextFit){fate, match->call, match->frame_count,
                                           MIN_OF(ambiguous[i] + 1, candidate->stack.len)};
    }
}

/* A profile ends at the edge of the program, so it puts a library's allocation at the call. */
static bool may_allocate_unseen(const IrCall *call)
{
    return !call->callee || !call->callee->is_definition;
}

static void note_matches(Fitter *f, MemprofRecordFit *fit, const MemprofRecord *placed,
                         MemprofFate fate)
{
    MemprofMatches matches =
        memprof_match(&f->scratch, &f->calls, fit->function, placed, f->thresholds);
    vec_each (match, &matches) {
        if (match->is_repeat)
            continue;
        note_frames(f, fit->record, match, fate);
        if (match->kind == MEMPROF_MATCH_ALLOCATION)
            note_contexts(f, fit, match, fate);
        else if (match->kind == MEMPROF_MATCH_UNHINTABLE && may_allocate_unseen(match->call))
            note_contexts(f, fit, match, MEMPROF_UNCHECKED);
    }
}

static void fit_record(Fitter *f, const IrFunction *function, const MemprofRecord *record)
{
    MemprofRecordFit fit = {function, record,
                            NEW_ARRAY(f->arena, MemprofContextFit, record->contexts.len)};
    for (size_t i = 0; i < record->contexts.len; i++)
        fit.contexts[i].fate = MEMPROF_LOST;
    note_matches(f, &fit, record, MEMPROF_FRESH);
    const MemprofRecord *moved = memprof_undrift(&f->scratch, &f->drift, record);
    if (moved != record)
        note_matches(f, &fit, moved, MEMPROF_RECOVERED);
    vec_push(f->arena, &f->fit.records, fit);
    arena_reset(&f->scratch);
}

static uint64_t note_name(Fitter *f, const Str *name)
{
    uint64_t guid = memprof_exact_guid(&f->calls, name);
    idmap_insert(f->arena, &f->fit.names, guid, NULL)->value = (void *)name;
    return guid;
}

static void fit_function(Fitter *f, const MemprofProfile *profile, const IrFunction *function)
{
    uint64_t guid = note_name(f, &function->name);
    const MemprofRecord *record = idmap_get(&profile->records, guid);
    if (!function->is_definition)
        idmap_insert(f->arena, &f->fit.declared, guid, NULL);
    else if (record)
        fit_record(f, function, record);
    vec_each (call, &function->calls) {
        for (const IrLocation *at = call->location; at && at->inlined_at; at = at->inlined_at)
            note_name(f, &at->scope->subprogram->name);
    }
}

MemprofModuleFit memprof_fit_module(Arena *arena, const MemprofProfile *profile,
                                    const MemprofAnchors *anchors, const MemprofSettings *settings,
                                    const IrModule *module)
{
    Arena for_module = {0};
    Fitter f = {
        arena, .thresholds = &settings->thresholds, {&for_module, module, settings->rehint}};
    f.drift = memprof_measure_drift(&for_module, anchors, &f.calls);
    vec_each (function, &module->functions)
        fit_function(&f, profile, *function);
    arena_free(&f.scratch);
    arena_free(&for_module);
    return f.fit;
}
