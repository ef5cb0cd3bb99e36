#include "matcher/loader/replay.h"

#include "matcher/cost/inliner.h"
#include "matcher/loader/call_records.h"
#include "matcher/loader/replay_queue.h"
#include "matcher/stale/sites.h"

#include <math.h>

/* A call for which the profile has an inlinee. */
typedef struct {
    IrValue *call;
    const SampleRecord *record;
    uint64_t count;
    float share; /* Of the record's samples, which copies of one call divide among them. */
} Candidate;
typedef VEC(Candidate) Candidates;

typedef struct {
    Arena *arena;
    Replayer *replayer;
    const InlinePolicy *policy;
    IrBody *body;
    CallRecords records;
    IrValues new_calls;   /* Those that inlining has brought, and that are not queued yet. */
    Candidates remaining; /* In the order in which they were met. Some were inlined later. */
    IdMap met;            /* Block by block: a set of their calls. */
    size_t frames;
    uint32_t first_value; /* The number of the first instruction that inlining made. */
    Replay result;
} ReplayState;

static uint64_t scale(uint64_t count, float share)
{
    float scaled = (float)count * share;
    return scaled < (float)UINT64_MAX ? (uint64_t)scaled : UINT64_MAX;
}

static float share_of(const IrValue *call)
{
    const IrCallSite *site = call->call;
    return site->has_share ? site->share
                           : discriminator_share(site->location->scope->discriminator);
}

/* A probe's discriminator holds its share in whole percent. */
static void set_share(IrValue *call, float share)
{
    IrCallSite *site = call->call;
    if (!site->location || !discriminator_is_probe(site->location->scope->discriminator))
        return;
    site->share = (float)scale(100, share) / 100;
    site->has_share = true;
}

/* Its `record` is NULL if the instruction is none. */
static Candidate candidate_of(ReplayState *state, IrValue *call)
{
    const SampleRecord *record = call_records_inlinee(&state->records, call);
    if (!record)
        return (Candidate){0};
    return (Candidate){call, record,
                       scale(call_records_entries(&state->records, record), share_of(call)),
                       share_of(call)};
}

static InlineCost cost_of(ReplayState *state, IrValue *call, bool allow_recursive)
{
    return cost_of_inlining(&state->replayer->model, state->body, call, allow_recursive);
}

/* If LLVM may decide otherwise, all that follows from the decision is in doubt too. */
static bool note_decision(ReplayState *state, IrValue *call, InlineCost cost, double threshold,
                          bool is_inlined)
{
    enum { WIDEST_ERROR = 1000 }; /* That an estimate is trusted to have. */
    if (cost.unknown.len > 0 &&
        (!is_inlined || cost.may_be_far_off || (double)cost.cost + WIDEST_ERROR >= threshold))
        cost_model_doubt_call(&state->replayer->model, state->body, call, cost.unknown);
    if (!is_inlined && state->result.unknown.len == 0)
        state->result.unknown = cost.unknown;
    return is_inlined;
}

static bool decide(ReplayState *state, Candidate candidate, InlinedCall *decision)
{
    const InlinePolicy *policy = state->policy;
    bool is_hot = !policy->by_priority || candidate.count > policy->hot_count;
    if (policy->is_disabled || (!is_hot && !policy->inlines_cold))
        return false;
    double threshold = is_hot ? policy->hot_threshold : policy->cold_threshold;
    *decision =
        (InlinedCall){candidate.call->call->location, ir_callee(candidate.call)->function,
                      candidate.record, cost_of(state, candidate.call, policy->allows_recursive),
                      (int)fmax(fmin(threshold, INT32_MAX), INT32_MIN)};
    if (decision->cost.verdict == INLINE_NEVER || decision->cost.verdict == INLINE_ALWAYS)
        return note_decision(state, candidate.call, decision->cost, INFINITY,
                             decision->cost.verdict == INLINE_ALWAYS);
    /* Once others are merged into a record, its marks no longer count. */
    decision->is_preinlined = policy->trusts_preinliner && !state->records.record.original_parts &&
                              candidate.record->attributes & SAMPLE_SHOULD_BE_INLINED;
    threshold = decision->is_preinlined ? INFINITY : (double)decision->threshold;
    return note_decision(state, candidate.call, decision->cost, threshold,
                         decision->cost.cost < threshold);
}

static void count_growth(ReplayState *state, const IrLocation *location)
{
    for (; location; location = location->inlined_at)
        state->frames++;
    state->result.is_cut_short =
        state->frames > REPLAY_MAX_FRAMES ||
        state->body->value_count - state->first_value > REPLAY_MAX_INSTRUCTIONS;
}

static bool try_to_inline(ReplayState *state, Candidate candidate)
{
    InlinedCall decision;
    size_t known = state->new_calls.len;
    if (state->result.is_cut_short || !decide(state, candidate, &decision) ||
        !inliner_inline(&state->replayer->model, state->body, candidate.call, state->arena,
                        &state->new_calls))
        return false;
    vec_push(state->arena, &state->result.inlined, decision);
    for (size_t i = known; i < state->new_calls.len; i++) {
        IrValue *call = state->new_calls.items[i];
        count_growth(state, call->call->location);
        if (candidate.share < 1 && call->call->location)
            set_share(call, share_of(call) * candidate.share);
    }
    count_growth(state, decision.location);
    return true;
}

static bool is_indirect(const IrValue *call)
{
    const IrValue *callee = ir_operand(call, ir_argument_count(call));
    return callee->kind == IR_INSTRUCTION || callee->kind == IR_ARGUMENT;
}

/* A callee without debug information has no sites, and so cannot have been sampled inline. */
static bool can_be_replayed(const ReplayState *state, const IrFunction *callee)
{
    return callee && callee->is_definition && callee->subprogram &&
           callee != state->body->function->function;
}

static bool has_replayable_callee(const ReplayState *state, const IrValue *call)
{
    const IrGlobal *callee = ir_callee(call);
    return callee && can_be_replayed(state, callee->function);
}

static bool may_promote(const ReplayState *state, const IrValue *call, const IrGlobal *target)
{
    vec_each (promoted, &call->call->promoted) {
        if (*promoted == target)
            return false;
    }
    return !state->policy->is_disabled && call->call->promoted.len < state->policy->most_promotions;
}

/* Splits a direct call of the record's function off an indirect one, and tries to inline that. The
 * candidate's call becomes the indirect call that is left. */
static bool try_target(ReplayState *state, Candidate *candidate, uint64_t all_calls)
{
    Replayer *replayer = state->replayer;
    uint64_t key = loaded_key(replayer->table->profile, candidate->record->name);
    const ModuleFunction *function = idmap_get(&replayer->by_profile_name, key);
    if (!function || !function_is_eligible(function) || !can_be_replayed(state, function->ir))
        return false;
    IrCode *code = replayer->model.code;
    IrGlobal *target = ir_code_global(code, function->ir->global);
    Candidate direct = *candidate;
    if (!target || !may_promote(state, candidate->call, target) ||
        !(direct.call = inliner_promote(&replayer->model, state->body, &candidate->call, target)))
        return false;
    vec_push(code->arena, &candidate->call->call->promoted, target);
    if (try_to_inline(state, direct))
        return true;
    set_share(direct.call, all_calls ? (float)direct.count / (float)all_calls : 0);
    return false;
}

static void try_frequent_targets(ReplayState *state, Candidate candidate)
{
    const InlinePolicy *policy = state->policy;
    CallTargets targets = call_records_targets(&state->records, candidate.call);
    size_t inlined = 0;
    vec_each (target, &targets.inlinees) {
        candidate.record = target->record;
        candidate.count = scale(target->entries, candidate.share);
        bool is_minor = (IrUnsigned)candidate.count * 100 <
                        (IrUnsigned)targets.calls * policy->least_target_percent;
        if ((inlined >= policy->unchecked_targets && is_minor) ||
            candidate.count < policy->hot_count)
            return;
        inlined += try_target(state, &candidate, targets.calls);
    }
}

static void queue_new_calls(ReplayState *state, ReplayQueue *queue)
{
    vec_each (call, &state->new_calls) {
        Candidate found = candidate_of(state, *call);
        if (!found.record)
            continue;
        Candidate *kept = NEW(state->arena, Candidate);
        *kept = found;
        replay_queue_add(state->arena, queue, kept,
                         (ReplayPriority){found.count, found.record->lines.len,
                                          sample_name_guid(found.record->name)});
    }
    state->new_calls.len = 0;
}

static uint64_t size_of(const IrBody *body)
{
    uint64_t size = 0;
    ir_each_block (block, &body->blocks)
        size += block->size;
    return size;
}

/* The body has at most as many instructions as it ever made, which spares most counting. */
static bool has_room(const ReplayState *state, uint64_t limit)
{
    return state->body->value_count < limit || size_of(state->body) < limit;
}

static void replay_by_priority(ReplayState *state)
{
    ir_each_block (block, &state->body->blocks) {
        ir_each_instruction (instruction, block) {
            if (ir_is_call(instruction))
                vec_push(state->arena, &state->new_calls, instruction);
        }
    }
    uint64_t limit = inline_policy_size_limit(state->policy, size_of(state->body));
    ReplayQueue queue = {0};
    for (queue_new_calls(state, &queue); queue.len > 0 && has_room(state, limit);
         queue_new_calls(state, &queue)) {
        const Candidate *candidate = replay_queue_take(&queue);
        if (is_indirect(candidate->call))
            try_frequent_targets(state, *candidate);
        else if (has_replayable_callee(state, candidate->call) && !try_to_inline(state, *candidate))
            vec_push(state->arena, &state->remaining, *candidate);
    }
}

static bool is_hot(const ReplayState *state, const SampleRecord *inlinee)
{
    return inline_policy_is_hot(state->policy, state->body->function->function, inlinee);
}

static bool is_cheap_though_cold(ReplayState *state, IrValue *call)
{
    if (!state->policy->inlines_cold || !has_replayable_callee(state, call))
        return false;
    InlineCost cost = cost_of(state, call, false);
    double threshold = state->policy->cold_threshold;
    return cost.verdict == INLINE_ALWAYS ||
           note_decision(state, call, cost, threshold,
                         cost.verdict != INLINE_NEVER && cost.cost <= threshold);
}

/* One hot call makes all the calls of its block hot. Adds them from last to first. */
static void choose_in_block(ReplayState *state, const IrBlock *block, Candidates *chosen)
{
    Candidates found = {0};
    bool has_hot_call = false;
    ir_each_instruction (instruction, block) {
        Candidate candidate = {instruction, call_records_inlinee(&state->records, instruction),
                               .share = 1};
        if (!candidate.record)
            continue;
        bool is_new;
        idmap_insert(state->arena, &state->met, (uintptr_t)instruction, &is_new);
        if (is_new)
            vec_push(state->arena, &state->remaining, candidate);
        vec_push(state->arena, &found, candidate);
        has_hot_call |= is_hot(state, candidate.record);
    }
    for (size_t i = found.len; i-- > 0;) {
        if (has_hot_call || is_cheap_though_cold(state, found.items[i].call))
            vec_push(state->arena, chosen, found.items[i]);
    }
}

static void try_hot_targets(ReplayState *state, Candidate candidate)
{
    CallTargets targets = call_records_targets(&state->records, candidate.call);
    vec_each (target, &targets.inlinees) {
        candidate.record = target->record;
        candidate.count = target->entries;
        if (is_hot(state, target->record))
            try_target(state, &candidate, targets.calls);
    }
}

/* LLVM sweeps the function until nothing changes, taking the blocks from last to first and the
 * calls of a block from first to last. */
static void replay_by_blocks(ReplayState *state)
{
    Candidates chosen = {0};
    size_t inlined_before;
    do {
        inlined_before = state->result.inlined.len;
        chosen.len = state->new_calls.len = 0;
        ir_each_block (block, &state->body->blocks)
            choose_in_block(state, block, &chosen);
        while (chosen.len > 0) {
            const Candidate *candidate = &chosen.items[--chosen.len];
            if (is_indirect(candidate->call))
                try_hot_targets(state, *candidate);
            else if (has_replayable_callee(state, candidate->call))
                try_to_inline(state, *candidate);
        }
    } while (state->result.inlined.len > inlined_before);
}

/* Leaves the samples that were not inlined to the callees, which are loaded later. */
static void hand_over(ReplayState *state)
{
    Replayer *replayer = state->replayer;
    if (replayer->records->contexts) {
        IdMap replayed = {0};
        vec_each (inlined, &state->result.inlined)
            idmap_insert(state->arena, &replayed, (uintptr_t)inlined->record, NULL);
        contexts_mark_replayed(replayer->records->contexts, &replayed);
        return;
    }
    Leftovers leftovers = {0};
    vec_each (candidate, &state->remaining) {
        const IrGlobal *callee = candidate->call->block ? ir_callee(candidate->call) : NULL;
        if (state->policy->merges_inlinees && callee && callee->function->is_definition &&
            call_records_entries(&state->records, candidate->record) > 0)
            vec_push(state->arena, &leftovers,
                     (Leftover){&replayer->table->functions.items[callee->function->index],
                                candidate->record});
    }
    function_records_give_back(replayer->records, state->arena, state->body->function->function,
                               state->records.record.root, leftovers);
}

Replay replay_function(Arena *arena, Replayer *replayer, const IrFunction *function,
                       FunctionRecord record)
{
    if (record.root->inlinees.len == 0)
        return (Replay){0};
    IrGlobal *global = ir_code_global(replayer->model.code, function->global);
    IrBody *body = global ? ir_code_body(replayer->model.code, global) : NULL;
    if (!body)
        return (Replay){0};
    ReplayState state = {arena,
                         replayer,
                         &replayer->policy,
                         body,
                         {arena, replayer->records, record},
                         .first_value = body->value_count};
    if (replayer->policy.by_priority)
        replay_by_priority(&state);
    else
        replay_by_blocks(&state);
    hand_over(&state);
    return state.result;
}
