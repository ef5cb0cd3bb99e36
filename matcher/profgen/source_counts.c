#include "matcher/profgen/source_counts.h"

typedef struct {
    Arena *arena; /* For the result. */
    Arena scratch;
    Locations *locations;
    ContextLimits limits;
    Counts result;
    IdMap frames_by_scope; /* Context: the calls that inlined it, and then its function. */
    IdMap frames_by_call;  /* Context: the same for an instruction, with its own site at the end. */
    Context context;

    /* For the current stack. */
    Context callers;
    bool callers_known;
    Arena stack_scratch;
    IdMap tables_by_scope;
} Regrouper;

static void append_frames(Regrouper *regrouper, Context *to, const Context *frames)
{
    vec_each (frame, frames)
        vec_push(&regrouper->scratch, to, *frame);
}

static Context *expand(Regrouper *regrouper, Location location)
{
    Context *frames = NEW(&regrouper->scratch, Context);
    for (; location.scope; location = location_of_call(location.scope)) {
        SampleFrame frame = {scope_name(location.scope),
                             locations_profile_site(regrouper->locations, location)};
        vec_push(&regrouper->scratch, frames,
                 counts_frame_number(regrouper->arena, &regrouper->result, frame));
    }
    context_reverse(frames, 0);
    return frames;
}

static const Context *cached_frames(Regrouper *regrouper, IdMap *cache, uint64_t key,
                                    Location location)
{
    IdEntry *entry = idmap_insert(&regrouper->scratch, cache, key, NULL);
    return entry->value = entry->value ? entry->value : expand(regrouper, location);
}

static void start_stack(Regrouper *regrouper, const Context *calls)
{
    arena_reset(&regrouper->stack_scratch);
    regrouper->tables_by_scope = (IdMap){0};
    regrouper->callers.len = 0;
    regrouper->callers_known = true;
    vec_each (call, calls) {
        Location location = locations_at(regrouper->locations, *call);
        regrouper->callers_known &= location.scope != NULL;
        append_frames(regrouper, &regrouper->callers,
                      cached_frames(regrouper, &regrouper->frames_by_call, *call, location));
    }
}

static CountTable *find_table(Regrouper *regrouper, const DwarfScope *scope)
{
    Context *context = &regrouper->context;
    context->len = 0;
    if (!scope || !regrouper->callers_known)
        return counts_table(regrouper->arena, &regrouper->result, context);
    append_frames(regrouper, context, &regrouper->callers);
    append_frames(
        regrouper, context,
        cached_frames(regrouper, &regrouper->frames_by_scope, (uintptr_t)scope, (Location){scope}));
    uint32_t function = context->items[--context->len];
    context_shorten(context, regrouper->limits);
    context->items[context->len++] = function;
    CountTable *table = counts_table(regrouper->arena, &regrouper->result, context);
    table->was_inlined |= scope->caller != NULL;
    return table;
}

static CountTable *table_of(Regrouper *regrouper, InstructionId id)
{
    const DwarfScope *scope = locations_at(regrouper->locations, id).scope;
    IdEntry *entry = idmap_insert(&regrouper->stack_scratch, &regrouper->tables_by_scope,
                                  (uintptr_t)scope, NULL);
    return entry->value = entry->value ? entry->value : find_table(regrouper, scope);
}

/* As in LLVM, only the calls are compared. So where two functions were inlined at one site, a range
 * that runs through both counts for the first. */
static bool inlined_at_same_calls(const DwarfScope *first, const DwarfScope *second)
{
    if (!first || !second || first->depth != second->depth)
        return false;
    for (; first != second && first->caller; first = first->caller, second = second->caller) {
        if (sample_site_compare(location_of_call(first).site, location_of_call(second).site) != 0 ||
            !sample_name_eq(scope_name(first->caller), scope_name(second->caller)))
            return false;
    }
    return true;
}

static void add_range(Regrouper *regrouper, const IdEntry *range)
{
    InstructionId start = pair_first(range), last = pair_second(range);
    const DwarfScope *scope = locations_at(regrouper->locations, start).scope;
    for (InstructionId id = start; id <= last; id++) {
        const DwarfScope *next =
            id < last ? locations_at(regrouper->locations, id + 1).scope : NULL;
        if (!inlined_at_same_calls(scope, next)) {
            pair_counts_add(regrouper->arena, &table_of(regrouper, start)->ranges, start, id,
                            range->number);
            start = id + 1;
        }
        scope = next;
    }
}

Counts source_counts_from_stacks(Arena *arena, Locations *locations, const Counts *by_stack,
                                 ContextLimits limits)
{
    Regrouper regrouper = {arena, {0}, locations, limits, {.contexts = CONTEXTS_OF_SOURCE}};
    vec_each (entry, &by_stack->tables) {
        const CountTable *table = entry->value;
        start_stack(&regrouper, &table->context);
        vec_each (range, &table->ranges)
            add_range(&regrouper, range);
        vec_each (branch, &table->branches)
            pair_counts_add(arena, &table_of(&regrouper, pair_first(branch))->branches,
                            pair_first(branch), pair_second(branch), branch->number);
    }
    arena_free(&regrouper.stack_scratch);
    arena_free(&regrouper.scratch);
    return regrouper.result;
}
