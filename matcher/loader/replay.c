#include "matcher/loader/replay.h"

#include "matcher/loader/contexts.h"
#include "matcher/loader/replay_queue.h"
#include "matcher/stale/names.h"
#include "matcher/stale/sites.h"

#include <inttypes.h>
#include <math.h>

/* A call for which the profile has an inlinee. */
typedef struct {
    Inlining inlining;             /* For an indirect call: no callee, and the largest inlinee. */
    const SampleRecord *enclosing; /* The record in which the call lies. */
    size_t block;                  /* Among those that were found together. */
    bool ends_block;
} Candidate;
typedef VEC(Candidate *) Candidates;

typedef struct {
    Arena *arena;
    const Replayer *replayer;
    const LoadedProfile *profile;
    const IrFunction *function;
    Candidates found;              /* In the order of the code, and not scheduled yet. */
    size_t first_block;            /* What the entry block of the next body becomes part of. */
    VEC(const IrLocation *) stack; /* The frames of the current call, innermost first. */
    size_t frames;
    Replay result;
} ReplayState;

Replayer replayer_new(Arena *arena, SampleMatch *match)
{
    return (Replayer){match->table, match_lookup(match),
                      function_table_by_profile_name(arena, match->table)};
}

static const SampleRecord *find_inlinee(const ReplayState *state, const SampleRecord *caller,
                                        const IrLocation *frame, Str callee)
{
    return sample_lookup_call(&state->replayer->lookup, caller,
                              site_of_frame(state->profile->traits, frame),
                              suffix_trim(callee, state->profile->keep_unique));
}

/* Descends through the frames that the module has inlined already. */
static const SampleRecord *find_enclosing_record(ReplayState *state, const SampleRecord *record,
                                                 const IrCall *call)
{
    state->stack.len = 0;
    for (const IrLocation *frame = call->location; frame; frame = frame->inlined_at)
        vec_push(state->arena, &state->stack, frame);
    const IrLocation **frames = state->stack.items;
    for (size_t i = state->stack.len; i-- > 1;)
        record = find_inlinee(state, record, frames[i], frames[i - 1]->scope->subprogram->name);
    return record;
}

static bool has_samples(const ReplayState *state, const SampleRecord *record)
{
    return record && (!state->profile->traits.has_contexts || contexts_has_samples(record));
}

static ReplayPriority priority_of(const ReplayState *state, const Inlining *inlining)
{
    uint64_t count = sample_entry_estimate(inlining->record, state->profile->traits.has_contexts);
    float share = discriminator_share(inlining->call->location->scope->discriminator);
    return (ReplayPriority){floorf((float)count * share), inlining->record->lines.len,
                            sample_name_guid(inlining->record->name)};
}

static void consider_call(ReplayState *state, const Inlining *within, const SampleRecord *record,
                          const IrCall *call)
{
    const SampleRecord *enclosing = find_enclosing_record(state, record, call);
    Str callee = call->callee ? call->callee->name : (Str){0};
    const SampleRecord *inlinee = find_inlinee(state, enclosing, call->location, callee);
    if (!has_samples(state, inlinee))
        return;
    Candidate *candidate = NEW(state->arena, Candidate);
    size_t frames = state->stack.len + (within ? within->frames : 0);
    *candidate = (Candidate){
        {within, call, call->callee, inlinee, frames}, enclosing, state->first_block + call->block};
    state->frames += frames;
    vec_push(state->arena, &state->found, candidate);
}

static void consider_body(ReplayState *state, const Inlining *within, const IrFunction *body,
                          const SampleRecord *record)
{
    if (record->inlinees.len == 0)
        return;
    vec_each (call, &body->calls)
        if (call->kind != IR_CALL_PROBE && call->location)
            consider_call(state, within, record, call);
}

/* A callee without debug information has no sites, and so cannot have been sampled inline. */
static void follow(ReplayState *state, Inlining inlining)
{
    if (inlining.callee == state->function || !inlining.callee->subprogram)
        return;
    Inlining *kept = NEW(state->arena, Inlining);
    *kept = inlining;
    vec_push(state->arena, &state->result.inlinings, kept);
    consider_body(state, kept, kept->callee, kept->record);
    /* The callee's last block goes on with the code after the call. */
    state->first_block += kept->callee->block_count - 1;
}

typedef struct {
    uint64_t entries, guid;
    const SampleRecord *record;
} Target;
typedef VEC(Target) Targets;

static int most_entered_first(const void *first, const void *second)
{
    const Target *a = first, *b = second;
    return a->entries != b->entries ? ORDER_OF(b->entries, a->entries) : ORDER_OF(a->guid, b->guid);
}

static Targets find_targets(const ReplayState *state, const Candidate *candidate)
{
    const SampleLookup *lookup = &state->replayer->lookup;
    SampleTraits traits = state->profile->traits;
    SampleSite site = site_of_frame(traits, candidate->inlining.call->location);
    site = lookup->profile_site(lookup->context, candidate->enclosing, site);
    SampleInlineeRun inlinees = sample_inlinees_at(candidate->enclosing, site);
    Targets targets = {0};
    vec_each (inlinee, &inlinees)
        if (has_samples(state, inlinee->record))
            vec_push(state->arena, &targets,
                     (Target){sample_entry_estimate(inlinee->record, traits.has_contexts),
                              sample_name_guid(inlinee->record->name), inlinee->record});
    vec_sort(&targets, most_entered_first);
    return targets;
}

static void follow_targets(ReplayState *state, const Candidate *candidate)
{
    Targets targets = find_targets(state, candidate);
    vec_each (target, &targets) {
        uint64_t key = loaded_key(state->profile, target->record->name);
        const ModuleFunction *callee = idmap_get(&state->replayer->by_profile_name, key);
        if (!callee)
            continue;
        Inlining inlining = candidate->inlining;
        inlining.callee = callee->ir;
        inlining.record = target->record;
        state->frames += inlining.frames;
        follow(state, inlining);
    }
}

/* Returns false if the replay has grown too large to go on. */
static bool follow_candidate(ReplayState *state, const Candidate *candidate)
{
    state->result.is_cut_short = state->frames > REPLAY_MAX_FRAMES;
    if (state->result.is_cut_short)
        return false;
    if (candidate->inlining.callee)
        follow(state, candidate->inlining);
    else
        follow_targets(state, candidate);
    return true;
}

static void replay_by_priority(ReplayState *state)
{
    ReplayQueue queue = {0};
    const Candidate *next;
    do {
        vec_each (found, &state->found)
            replay_queue_add(state->arena, &queue, *found, priority_of(state, &(*found)->inlining));
        state->found.len = 0;
        next = replay_queue_take(&queue);
    } while (next && follow_candidate(state, next));
}

static void queue_last_block_first(ReplayState *state, Candidates *queue)
{
    Candidate **found = state->found.items;
    for (size_t end = state->found.len, start = end; end > 0; end = start) {
        while (start > 0 && found[start - 1]->block == found[end - 1]->block)
            start--;
        found[end - 1]->ends_block = true;
        for (size_t i = start; i < end; i++)
            vec_push(state->arena, queue, found[i]);
    }
    state->found.len = state->first_block = 0;
}

/* LLVM sweeps the function once for each depth, taking the blocks from last to first and the calls
 * of a block from first to last. */
static void replay_by_blocks(ReplayState *state)
{
    Candidates queue = {0};
    queue_last_block_first(state, &queue);
    for (size_t i = 0; i < queue.len && follow_candidate(state, queue.items[i]); i++)
        if (queue.items[i]->ends_block)
            queue_last_block_first(state, &queue);
}

Replay replay_function(Arena *arena, const Replayer *replayer, const IrFunction *function,
                       const SampleRecord *record)
{
    ReplayState state = {arena, replayer, replayer->table->profile, function};
    SampleTraits traits = state.profile->traits;
    consider_body(&state, NULL, function, record);
    if (traits.probe_based || traits.has_contexts || traits.preinlined)
        replay_by_priority(&state);
    else
        replay_by_blocks(&state);
    return state.result;
}

static void print_frame(const IrLocation *frame, Buf *out)
{
    const IrSubprogram *subprogram = frame->scope->subprogram;
    uint32_t discriminator = discriminator_base(frame->scope->discriminator);
    buf_printf(out, "%.*s:%" PRIu32 ":%" PRIu32, STR_ARG(subprogram->name),
               frame->line - subprogram->line, frame->column);
    if (discriminator)
        buf_printf(out, ".%" PRIu32, discriminator);
}

static void print_remark(const Inlining *inlining, const IrFunction *function, Buf *out)
{
    const IrLocation *call = inlining->call->location;
    buf_printf(out,
               "remark: %.*s:%" PRIu32 ":%" PRIu32
               ": '%.*s' inlined into '%.*s' to match profiling context at callsite ",
               STR_ARG(call->scope->file->name), call->line, call->column,
               STR_ARG(inlining->callee->name), STR_ARG(function->name));
    for (; inlining; inlining = inlining->within) {
        for (const IrLocation *frame = inlining->call->location; frame; frame = frame->inlined_at) {
            print_frame(frame, out);
            buf_add_c(out, frame->inlined_at || inlining->within ? " @ " : ";\n");
        }
    }
}

void replay_print(const Replay *replay, const IrFunction *function, Buf *out)
{
    vec_each (inlining, &replay->inlinings)
        print_remark(*inlining, function, out);
}
