#include "matcher/memprof/undrift.h"

#include "base/align.h"

/* The callee of an allocation, whatever its name. */
enum { ALLOCATOR = 0 };

typedef struct {
    uint64_t place; /* See `place_of`. */
    uint64_t callee;
} Anchor;
typedef VEC(Anchor) AnchorList;

/* One number that sorts by line and then by column. */
static uint64_t place_of(uint32_t line_offset, uint32_t column)
{
    return (uint64_t)line_offset << 32 | column;
}

static int order_anchors(const void *a, const void *b)
{
    const Anchor *first = a, *second = b;
    return first->place != second->place ? ORDER_OF(first->place, second->place)
                                         : ORDER_OF(first->callee, second->callee);
}

static void sort_uniquely(AnchorList *list)
{
    vec_sort(list, order_anchors);
    size_t kept = 0;
    vec_each (anchor, list) {
        if (kept == 0 || order_anchors(&list->items[kept - 1], anchor) != 0)
            list->items[kept++] = *anchor;
    }
    list->len = kept;
}

/* Contexts repeat their outer frames a great deal, so repeats go before a list may grow. */
static void add_anchor(Arena *arena, MemprofAnchors *anchors, uint64_t function, Anchor anchor)
{
    IdEntry *entry = idmap_insert(arena, &anchors->by_function, function, NULL);
    if (!entry->value)
        entry->value = NEW(arena, AnchorList);
    AnchorList *list = entry->value;
    if (list->len == list->cap) {
        sort_uniquely(list);
        vec_reserve(arena, list, list->len);
    }
    vec_push(arena, list, anchor);
}

static void finish_anchors(MemprofAnchors *anchors)
{
    vec_each (entry, &anchors->by_function)
        sort_uniquely(entry->value);
}

static void add_stack(Arena *arena, MemprofAnchors *anchors, MemprofStack stack)
{
    uint64_t callee = ALLOCATOR;
    vec_each (frame, &stack) {
        add_anchor(arena, anchors, frame->function,
                   (Anchor){place_of(frame->line_offset, frame->column), callee});
        callee = frame->function;
    }
}

static void add_record(Arena *arena, MemprofAnchors *anchors, const MemprofRecord *record)
{
    vec_each (context, &record->contexts)
        add_stack(arena, anchors, context->stack);
}

MemprofAnchors memprof_profile_anchors(Arena *arena, const MemprofProfile *profile)
{
    MemprofAnchors anchors = {0};
    vec_each (entry, &profile->records)
        add_record(arena, &anchors, entry->value);
    finish_anchors(&anchors);
    return anchors;
}

bool memprof_index_anchors(Arena *arena, MemprofIndex *index, MemprofAnchors *anchors)
{
    Arena for_guids = {0}, for_record = {0};
    MemprofIds guids;
    *anchors = (MemprofAnchors){0};
    bool ok = memprof_index_guids(&for_guids, index, &guids);
    for (size_t i = 0; ok && i < guids.len; i++) {
        const MemprofRecord *record;
        ok = memprof_index_find(&for_record, index, guids.items[i], &record);
        if (ok)
            add_record(arena, anchors, record);
        arena_reset(&for_record);
    }
    finish_anchors(anchors);
    arena_free(&for_record);
    arena_free(&for_guids);
    return ok;
}

/* Inlined wrappers of operator new that the profile does not know count as the allocator. */
static void add_call(Arena *arena, MemprofAnchors *anchors, const MemprofAnchors *profiled,
                     MemprofCalls *calls, const IrCall *call)
{
    bool is_in_allocator = memprof_is_allocation(calls, call);
    uint64_t callee = memprof_trimmed_guid(calls, &call->callee->name);
    for (const IrLocation *at = call->location; at; at = at->inlined_at) {
        uint64_t caller = memprof_trimmed_guid(calls, &at->scope->subprogram->name);
        bool is_profiled = idmap_find(&profiled->by_function, caller) != NULL;
        if (is_profiled)
            add_anchor(arena, anchors, caller,
                       (Anchor){place_of(ir_line_offset(at), at->column),
                                is_in_allocator ? ALLOCATOR : callee});
        is_in_allocator &= !is_profiled;
        callee = caller;
    }
}

static MemprofAnchors module_anchors(Arena *arena, const MemprofAnchors *profiled,
                                     MemprofCalls *calls)
{
    MemprofAnchors anchors = {0};
    vec_each (function, &calls->module->functions) {
        vec_each (call, &(*function)->calls) {
            if (call->callee)
                add_call(arena, &anchors, profiled, calls, call);
        }
    }
    finish_anchors(&anchors);
    return anchors;
}

static AlignKeys callees_of(Arena *arena, const AnchorList *anchors)
{
    AlignKeys callees = {0};
    vec_reserve(arena, &callees, anchors->len);
    vec_each (anchor, anchors)
        vec_push(arena, &callees, anchor->callee);
    return callees;
}

/* The `number` of each old place is the new one. */
static IdMap *align_places(Arena *arena, const AnchorList *before, const AnchorList *now,
                           Arena *scratch)
{
    IdMap *places = NEW(arena, IdMap);
    AlignPairs pairs = align_keys(scratch, callees_of(scratch, before), callees_of(scratch, now));
    vec_each (pair, &pairs)
        idmap_insert(arena, places, before->items[pair->first].place, NULL)->number =
            now->items[pair->second].place;
    return places;
}

MemprofDrift memprof_measure_drift(Arena *arena, const MemprofAnchors *profiled,
                                   MemprofCalls *calls)
{
    Arena for_module = {0}, scratch = {0};
    MemprofDrift drift = {0};
    MemprofAnchors present = module_anchors(&for_module, profiled, calls);
    vec_each (entry, &present.by_function) {
        IdMap *places = align_places(arena, idmap_get(&profiled->by_function, entry->key),
                                     entry->value, &scratch);
        idmap_insert(arena, &drift.by_function, entry->key, NULL)->value = places;
        arena_reset(&scratch);
    }
    arena_free(&scratch);
    arena_free(&for_module);
    return drift;
}

MemprofStack memprof_moved_frames(Arena *arena, const MemprofDrift *drift)
{
    VEC(MemprofFrame) frames = {0};
    vec_each (function, &drift->by_function)
        vec_each (place, (const IdMap *)function->value)
            if (place->number != place->key)
                vec_push(arena, &frames,
                         (MemprofFrame){function->key, (uint32_t)(place->key >> 32),
                                        (uint32_t)place->key});
    return (MemprofStack){frames.items, frames.len};
}

/* Returns whether any frame moved; only then is the stack a copy. */
static bool move_stack(Arena *arena, const MemprofDrift *drift, MemprofStack *stack)
{
    MemprofFrame *copy = NULL;
    for (size_t i = 0; i < stack->len; i++) {
        const MemprofFrame *frame = &stack->items[i];
        uint64_t place = place_of(frame->line_offset, frame->column);
        const IdMap *places = idmap_get(&drift->by_function, frame->function);
        const IdEntry *moved = places ? idmap_find(places, place) : NULL;
        if (!moved || moved->number == place)
            continue;
        if (!copy)
            copy = memcpy(NEW_ARRAY(arena, MemprofFrame, stack->len), stack->items,
                          stack->len * sizeof *copy);
        copy[i].line_offset = (uint32_t)(moved->number >> 32);
        copy[i].column = (uint32_t)moved->number;
    }
    if (copy)
        stack->items = copy;
    return copy != NULL;
}

const MemprofRecord *memprof_undrift(Arena *arena, const MemprofDrift *drift,
                                     const MemprofRecord *record)
{
    MemprofRecord *moved = NEW(arena, MemprofRecord);
    bool has_moved = false;
    moved->guid = record->guid;
    vec_each (context, &record->contexts) {
        vec_push(arena, &moved->contexts, *context);
        has_moved |= move_stack(arena, drift, &vec_last(&moved->contexts)->stack);
    }
    vec_each (site, &record->call_sites) {
        vec_push(arena, &moved->call_sites, *site);
        has_moved |= move_stack(arena, drift, &vec_last(&moved->call_sites)->stack);
    }
    return has_moved ? moved : record;
}
