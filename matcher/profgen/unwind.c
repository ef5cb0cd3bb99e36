#include "matcher/profgen/unwind.h"

/* A node of the trie of every stack met. The root has no caller and stands for no calls. */
typedef struct Frame Frame;
struct Frame {
    Frame *caller;
    InstructionId call; /* NO_INSTRUCTION for one that was returned from but cannot be found. */
    uint32_t number;
    CountTable *table; /* Set once something is counted here. */
};

typedef struct {
    Arena *arena; /* For the counts. */
    Arena scratch;
    const Code *code;
    ContextLimits limits;
    Counts counts;
    UnwindStatistics statistics;
    Frame root;
    IdMap frames; /* By the caller's number and the call. */
    Context calls;

    /* The sample being unwound. */
    Frame *stack;
    InstructionId position;
    uint64_t count;
    bool broken; /* The stack can no longer be known. */
} Unwinder;

static void push_call(Unwinder *unwinder, InstructionId call)
{
    IdEntry *entry = idmap_insert(&unwinder->scratch, &unwinder->frames,
                                  (uint64_t)unwinder->stack->number << 32 | call, NULL);
    if (!entry->value) {
        Frame *frame = entry->value = NEW(&unwinder->scratch, Frame);
        *frame = (Frame){unwinder->stack, call, (uint32_t)unwinder->frames.len};
        unwinder->statistics.truncated |= call == EXTERNAL;
    }
    unwinder->stack = entry->value;
}

static CountTable *table_of(Unwinder *unwinder, Frame *stack)
{
    if (stack->table)
        return stack->table;
    Context *calls = &unwinder->calls;
    calls->len = 0;
    for (const Frame *frame = stack; frame->caller && frame->call != EXTERNAL;
         frame = frame->caller) {
        if (frame->call != NO_INSTRUCTION)
            vec_push(&unwinder->scratch, calls, frame->call);
    }
    context_reverse(calls, 0);
    context_shorten(calls, unwinder->limits);
    return stack->table = counts_table(unwinder->arena, &unwinder->counts, calls);
}

/* Execution ran from `start` to the current position without taking a branch. */
static void undo_range(Unwinder *unwinder, InstructionId start)
{
    InstructionId end = unwinder->position;
    if (start == EXTERNAL && end == EXTERNAL) {
        unwinder->statistics.paired_external++;
    } else if (code_is_straight(unwinder->code, start, end)) {
        pair_counts_add(unwinder->arena, &table_of(unwinder, unwinder->stack)->ranges, start, end,
                        unwinder->count);
    } else {
        unwinder->statistics.unpaired_external += start == EXTERNAL || end == EXTERNAL;
        unwinder->broken = true;
    }
}

static void undo_call(Unwinder *unwinder, InstructionId call)
{
    if (!unwinder->stack->caller)
        return;
    if (unwinder->stack->call == call)
        unwinder->stack = unwinder->stack->caller;
    else if (call == EXTERNAL)
        unwinder->statistics.external_mismatches++;
    else
        unwinder->statistics.prologue_mismatches++;
}

/* A branch out of external code can only be judged by where it lands. */
static Flow flow_of(const Code *code, Branch branch)
{
    if (branch.from != EXTERNAL)
        return code_flow(code, branch.from);
    return code_call_before(code, branch.to) == NO_INSTRUCTION ? FLOW_CALL : FLOW_RETURN;
}

static void undo_branch(Unwinder *unwinder, Branch branch)
{
    Flow flow = flow_of(unwinder->code, branch);
    if (unwinder->broken)
        unwinder->stack = &unwinder->root;
    else if (flow == FLOW_CALL)
        undo_call(unwinder, branch.from);
    else if (flow == FLOW_RETURN)
        push_call(unwinder, code_call_before(unwinder->code, branch.to));
    unwinder->position = branch.from;
}

static void count_branch(Unwinder *unwinder, Branch branch)
{
    if (branch.to == EXTERNAL)
        return;
    Frame *stack = branch.from == EXTERNAL ? &unwinder->root : unwinder->stack;
    pair_counts_add(unwinder->arena, &table_of(unwinder, stack)->branches, branch.from, branch.to,
                    unwinder->count);
}

static void unwind_sample(Unwinder *unwinder, const PerfSample *sample)
{
    unwinder->stack = &unwinder->root;
    unwinder->count = sample->count;
    unwinder->broken = false;
    for (size_t i = sample->depth - 1; i > 0; i--)
        push_call(unwinder, sample->frames[i]);
    for (size_t i = 0; i < sample->branch_count; i++) {
        if (i > 0)
            undo_range(unwinder, sample->branches[i].to);
        undo_branch(unwinder, sample->branches[i]);
        count_branch(unwinder, sample->branches[i]);
    }
    unwinder->statistics.branches += sample->branch_count;
}

/* LLVM counts the addresses at which contexts are cut, and all external code has one address. */
void unwind_warn(const UnwindStatistics *statistics, size_t contexts, Warnings warnings)
{
    if (statistics->truncated)
        warn_in_detail(
            warnings, "Profile context truncated due to missing probe for call instruction at 0x%x",
            EXTERNAL_ADDRESS);
    warn_of_share(warnings, statistics->truncated, contexts,
                  "of profiled contexts are truncated due to missing probe for call instruction.");
    warn_of_share(warnings, statistics->external_mismatches, statistics->branches,
                  "of branches'source is a call instruction but doesn't match call frame stack, "
                  "likely due to unwinding error of external frame.");
    warn_of_share(warnings, statistics->paired_external * 2, statistics->branches,
                  "of branches containing paired external address.");
    warn_of_share(warnings, statistics->unpaired_external, statistics->branches,
                  "of branches containing external address but doesn't have another external "
                  "address to pair, likely due to interrupt jmp or broken perf script.");
    warn_of_share(warnings, statistics->prologue_mismatches, statistics->branches,
                  "of branches'source is a call instruction but doesn't match call frame stack, "
                  "likely due to frame in prolog/epilog.");
}

Counts unwind_samples(Arena *arena, const Code *code, const PerfSamples *samples,
                      ContextLimits limits, UnwindStatistics *statistics)
{
    Unwinder unwinder = {
        .arena = arena, .code = code, .limits = limits, .counts = {.contexts = CONTEXTS_OF_CALLS}};
    for (size_t i = 0; i < samples_len(samples); i++) {
        PerfSample sample = samples_at(samples, i);
        unwind_sample(&unwinder, &sample);
    }
    arena_free(&unwinder.scratch);
    *statistics = unwinder.statistics;
    return unwinder.counts;
}
