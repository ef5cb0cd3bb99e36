#include "matcher/audit/memprof_module.h"

#include "matcher/ir/guid.h"
#include "matcher/memprof/match.h"
#include "matcher/stale/names.h"

typedef struct {
    Arena *arena, scratch; /* The second lasts for one function. */
    const MemprofAudit *program;
    MemprofCalls calls;
    MemprofDrift drift;
    MemprofModuleFit fit;
} ModuleAudit;

uint64_t memprof_frame_key(const MemprofFrame *frame)
{
    uint64_t parts[] = {frame->function, (uint64_t)frame->line_offset << 32 | frame->column};
    return str_hash((Str){(const char *)parts, sizeof parts});
}

uint64_t memprof_inlining_key(const MemprofFrame *frame)
{
    uint64_t parts[] = {frame[0].function, frame[1].function};
    return str_hash((Str){(const char *)parts, sizeof parts});
}

/* Notes the frames as the profile has them, wherever undrifting has put them. */
static void note_frames(ModuleAudit *audit, const MemprofRecord *record, const MemprofMatch *match,
                        Fate fate)
{
    vec_each (candidate, &match->candidates) {
        MemprofStack whole = match->kind == MEMPROF_MATCH_CALL_SITE
                                 ? record->call_sites.items[candidate->index].stack
                                 : record->contexts.items[candidate->index].stack;
        MemprofStack tail = memprof_stack_skip(whole, whole.len - candidate->stack.len);
        MemprofStack matched = memprof_stack_head(tail, match->frame_count);
        vec_each (frame, &matched)
            fates_keep_best(audit->arena, &audit->fit.matched_frames, memprof_frame_key(frame),
                            fate);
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

static bool is_cold(const ModuleAudit *audit, const MemprofRecord *record,
                    const MemprofCandidate *candidate)
{
    return memprof_hint(&record->contexts.items[candidate->index],
                        &audit->program->matching.thresholds) == MEMPROF_COLD;
}

/* For each candidate, the most frames that it shares with one of the other temperature; 0 if there
 * is none. The candidates are sorted, so on either side the nearest such one shares the most. */
static size_t *count_ambiguous_frames(ModuleAudit *audit, const MemprofRecord *record,
                                      MemprofCandidates candidates)
{
    size_t *most = NEW_ARRAY(&audit->scratch, size_t, candidates.len);
    for (int backwards = 0; backwards < 2; backwards++) {
        size_t shared = 0;
        for (size_t step = 1; step < candidates.len; step++) {
            size_t i = backwards ? candidates.len - 1 - step : step;
            const MemprofCandidate *own = &candidates.items[i];
            const MemprofCandidate *passed = backwards ? own + 1 : own - 1;
            size_t with_passed = count_shared_frames(own->stack, passed->stack);
            bool is_alike = is_cold(audit, record, own) == is_cold(audit, record, passed);
            shared = is_alike ? MIN_OF(shared, with_passed) : with_passed;
            most[i] = MAX_OF(most[i], shared);
        }
    }
    return most;
}

static void note_contexts(ModuleAudit *audit, MemprofRecordFit *fit, const MemprofMatch *match,
                          Fate fate)
{
    const size_t *ambiguous = count_ambiguous_frames(audit, fit->record, match->candidates);
    for (size_t i = 0; i < match->candidates.len; i++) {
        const MemprofCandidate *candidate = &match->candidates.items[i];
        MemprofContextFit *context = &fit->contexts[candidate->index];
        /* Undrifting would readily move a context from a malloc to an operator new nearby. */
        if (fate == FATE_RECOVERED ? context->fate == FATE_LOST : fate < context->fate)
            *context = (MemprofContextFit){fate, match->call, match->frame_count,
                                           MIN_OF(ambiguous[i] + 1, candidate->stack.len)};
    }
}

/* A profile ends at the edge of the program, so it puts a library's allocation at the call. */
static bool may_allocate_unseen(const IrCall *call)
{
    return !call->callee || !call->callee->is_definition;
}

/* `is_used` says whether the compiler matches the record as it is placed here. */
static void note_matches(ModuleAudit *audit, MemprofRecordFit *fit, const MemprofRecord *placed,
                         Fate fate, bool is_used)
{
    MemprofMatches matches = memprof_match(&audit->scratch, &audit->calls, fit->function, placed,
                                           &audit->program->matching.thresholds);
    vec_each (match, &matches) {
        if (match->is_repeat)
            continue;
        note_frames(audit, fit->record, match, fate);
        if (match->kind == MEMPROF_MATCH_ALLOCATION) {
            note_contexts(audit, fit, match, fate);
            vec_each (candidate, &match->candidates)
                fit->is_applied[candidate->index] |= is_used;
        } else if (match->kind == MEMPROF_MATCH_UNHINTABLE && may_allocate_unseen(match->call)) {
            note_contexts(audit, fit, match, FATE_UNCHECKED);
        }
    }
}

static void fit_record(ModuleAudit *audit, const IrFunction *function, const MemprofRecord *record)
{
    size_t count = record->contexts.len;
    MemprofRecordFit fit = {function, record, NEW_ARRAY(audit->arena, MemprofContextFit, count),
                            NEW_ARRAY(audit->arena, bool, count)};
    for (size_t i = 0; i < count; i++)
        fit.contexts[i].fate = FATE_LOST;
    const MemprofRecord *moved = memprof_undrift(&audit->scratch, &audit->drift, record);
    bool undrifts = audit->program->settings.salvages_sites;
    note_matches(audit, &fit, record, FATE_FRESH, !undrifts || moved == record);
    if (moved != record)
        note_matches(audit, &fit, moved, FATE_RECOVERED, undrifts);
    vec_push(audit->arena, &audit->fit.records, fit);
    arena_reset(&audit->scratch);
}

/* A profile may have no columns. */
static void note_single_frame(ModuleAudit *audit, MemprofFrame frame)
{
    if (!idmap_find(&audit->program->anchors.by_function, frame.function))
        return;
    fates_keep_best(audit->arena, &audit->fit.single_frames, memprof_frame_key(&frame), FATE_FRESH);
    frame.column = 0;
    fates_keep_best(audit->arena, &audit->fit.single_frames, memprof_frame_key(&frame), FATE_FRESH);
}

static void note_call(ModuleAudit *audit, const IrCall *call)
{
    MemprofStack chain = memprof_chain(&audit->calls, call, true);
    const IrLocation *at = call->location;
    vec_each (frame, &chain) {
        note_single_frame(audit, *frame);
        if (!at->inlined_at)
            break;
        idmap_insert(audit->arena, &audit->fit.inlinees, frame->function, NULL)->value =
            (void *)at->scope->subprogram;
        idmap_insert(audit->arena, &audit->fit.inlinings, memprof_inlining_key(frame), NULL);
        at = at->inlined_at;
    }
}

/* Linking may have given the symbol a suffix that it did not have when the compiler matched. */
static uint64_t guid_of_function(ModuleAudit *audit, const IrFunction *function)
{
    uint64_t guid = memprof_exact_guid(&audit->calls, &function->name);
    Str symbol = name_selected(function->name, true);
    bool is_known = symbol.len == function->name.len ||
                    audit->program->settings.at_matching_point ||
                    idmap_find(&audit->program->profile->records, guid);
    return is_known ? guid : guid_of(symbol);
}

static void fit_function(ModuleAudit *audit, const IrFunction *function)
{
    uint64_t guid = guid_of_function(audit, function);
    const MemprofRecord *record = idmap_get(&audit->program->profile->records, guid);
    idmap_insert(audit->arena, &audit->fit.functions, guid, NULL)->value = (void *)function;
    if (record && function->is_definition)
        fit_record(audit, function, record);
    vec_each (call, &function->calls)
        note_call(audit, call);
}

MemprofModuleFit memprof_fit_module(Arena *arena, const MemprofAudit *program,
                                    const IrModule *module)
{
    Arena for_module = {0};
    ModuleAudit audit = {arena,
                         .program = program,
                         {&for_module, module, program->matching.rehint},
                         .fit = {module}};
    audit.drift = memprof_measure_drift(&for_module, &program->anchors, &audit.calls);
    MemprofStack moved = memprof_moved_frames(&for_module, &audit.drift);
    vec_each (frame, &moved)
        fates_keep_best(arena, &audit.fit.single_frames, memprof_frame_key(frame), FATE_RECOVERED);
    vec_each (function, &module->functions)
        fit_function(&audit, *function);
    arena_free(&audit.scratch);
    arena_free(&for_module);
    return audit.fit;
}
