#include "matcher/stale/replay.h"

#include "matcher/stale/agenda.h"
#include "matcher/stale/contexts.h"
#include "matcher/stale/names.h"
#include "matcher/stale/sites.h"

#include <inttypes.h>
#include <math.h>

/* A call for which the profile has an inlinee. */
typedef struct {
    Inlining inlining;          /* For an indirect call: no callee, and the largest inlinee. */
    const SampleRecord *holder; /* The record in which the call lies. */
    size_t block;               /* Among those that were found together. */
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
    VEC(const IrLocation *) stack; /* The frames of the call in hand, innermost first. */
    size_t frames;
    Replay result;
} Walk;

Replayer replayer_new(Arena *arena, SampleMatch *match)
{
    return (Replayer){match->roster, match_lookup(match),
                      roster_by_profile_name(arena, match->roster)};
}

static const SampleRecord *find_inlinee(const Walk *walk, const SampleRecord *caller,
                                        const IrLocation *frame, Str callee)
{
    return sample_lookup_call(&walk->replayer->lookup, caller,
                              site_of_frame(walk->profile->traits, frame),
                              suffix_trim(callee, walk->profile->keep_unique));
}

/* Descends through the frames that the module has inlined already. */
static const SampleRecord *find_holder(Walk *walk, const SampleRecord *record, const IrCall *call)
{
    walk->stack.len = 0;
    for (const IrLocation *frame = call->location; frame; frame = frame->inlined_at)
        vec_push(walk->arena, &walk->stack, frame);
    const IrLocation **frames = walk->stack.items;
    for (size_t i = walk->stack.len; i-- > 1;)
        record = find_inlinee(walk, record, frames[i], frames[i - 1]->scope->subprogram->name);
    return record;
}

static bool has_samples(const Walk *walk, const SampleRecord *record)
{
    return record && (!walk->profile->traits.has_contexts || contexts_has_samples(record));
}

static Urgency urgency_of(const Walk *walk, const Inlining *inlining)
{
    uint64_t count = sample_entry_estimate(inlining->record, walk->profile->traits.has_contexts);
    float share = discriminator_share(inlining->call->location->scope->discriminator);
    return (Urgency){floorf((float)count * share), inlining->record->lines.len,
                     sample_name_guid(inlining->record->name)};
}

static void consider_call(Walk *walk, const Inlining *within, const SampleRecord *record,
                          const IrCall *call)
{
    const SampleRecord *holder = find_holder(walk, record, call);
    Str callee = call->callee ? call->callee->name : (Str){0};
    const SampleRecord *inlinee = find_inlinee(walk, holder, call->location, callee);
    if (!has_samples(walk, inlinee))
        return;
    Candidate *candidate = NEW(walk->arena, Candidate);
    size_t frames = walk->stack.len + (within ? within->frames : 0);
    *candidate = (Candidate){
        {within, call, call->callee, inlinee, frames}, holder, walk->first_block + call->block};
    walk->frames += frames;
    vec_push(walk->arena, &walk->found, candidate);
}

static void consider_body(Walk *walk, const Inlining *within, const IrFunction *body,
                          const SampleRecord *record)
{
    if (record->inlinees.len == 0)
        return;
    vec_each (call, &body->calls)
        if (call->kind != IR_CALL_PROBE && call->location)
            consider_call(walk, within, record, call);
}

/* A callee without debug information has no sites, and so cannot have been sampled inline. */
static void follow(Walk *walk, Inlining inlining)
{
    if (inlining.callee == walk->function || !inlining.callee->subprogram)
        return;
    Inlining *kept = NEW(walk->arena, Inlining);
    *kept = inlining;
    vec_push(walk->arena, &walk->result.inlinings, kept);
    consider_body(walk, kept, kept->callee, kept->record);
    /* The callee's last block goes on with the code after the call. */
    walk->first_block += kept->callee->block_count - 1;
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

static Targets find_targets(const Walk *walk, const Candidate *candidate)
{
    const SampleLookup *lookup = &walk->replayer->lookup;
    SampleTraits traits = walk->profile->traits;
    SampleSite site = site_of_frame(traits, candidate->inlining.call->location);
    site = lookup->profile_site(lookup->context, candidate->holder, site);
    SampleInlineeRun inlinees = sample_inlinees_at(candidate->holder, site);
    Targets targets = {0};
    vec_each (inlinee, &inlinees)
        if (has_samples(walk, inlinee->record))
            vec_push(walk->arena, &targets,
                     (Target){sample_entry_estimate(inlinee->record, traits.has_contexts),
                              sample_name_guid(inlinee->record->name), inlinee->record});
    vec_sort(&targets, most_entered_first);
    return targets;
}

static void follow_targets(Walk *walk, const Candidate *candidate)
{
    Targets targets = find_targets(walk, candidate);
    vec_each (target, &targets) {
        uint64_t key = loaded_key(walk->profile, target->record->name);
        const Member *callee = idmap_get(&walk->replayer->by_profile_name, key);
        if (!callee)
            continue;
        Inlining inlining = candidate->inlining;
        inlining.callee = callee->ir;
        inlining.record = target->record;
        walk->frames += inlining.frames;
        follow(walk, inlining);
    }
}

/* Returns false if the replay has grown too large to go on. */
static bool follow_candidate(Walk *walk, const Candidate *candidate)
{
    walk->result.is_cut_short = walk->frames > REPLAY_MAX_FRAMES;
    if (walk->result.is_cut_short)
        return false;
    if (candidate->inlining.callee)
        follow(walk, candidate->inlining);
    else
        follow_targets(walk, candidate);
    return true;
}

static void replay_by_urgency(Walk *walk)
{
    Agenda agenda = {0};
    const Candidate *next;
    do {
        vec_each (found, &walk->found)
            agenda_add(walk->arena, &agenda, *found, urgency_of(walk, &(*found)->inlining));
        walk->found.len = 0;
        next = agenda_take(&agenda);
    } while (next && follow_candidate(walk, next));
}

static void queue_last_block_first(Walk *walk, Candidates *queue)
{
    Candidate **found = walk->found.items;
    for (size_t end = walk->found.len, start = end; end > 0; end = start) {
        while (start > 0 && found[start - 1]->block == found[end - 1]->block)
            start--;
        found[end - 1]->ends_block = true;
        for (size_t i = start; i < end; i++)
            vec_push(walk->arena, queue, found[i]);
    }
    walk->found.len = walk->first_block = 0;
}

/* LLVM sweeps the function once for each depth, taking the blocks from last to first and the calls
 * of a block from first to last. */
static void replay_by_blocks(Walk *walk)
{
    Candidates queue = {0};
    queue_last_block_first(walk, &queue);
    for (size_t i = 0; i < queue.len && follow_candidate(walk, queue.items[i]); i++)
        if (queue.items[i]->ends_block)
            queue_last_block_first(walk, &queue);
}

Replay replay_function(Arena *arena, const Replayer *replayer, const IrFunction *function,
                       const SampleRecord *record)
{
    Walk walk = {arena, replayer, replayer->roster->profile, function};
    SampleTraits traits = walk.profile->traits;
    consider_body(&walk, NULL, function, record);
    if (traits.probe_based || traits.has_contexts || traits.preinlined)
        replay_by_urgency(&walk);
    else
        replay_by_blocks(&walk);
    return walk.result;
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
