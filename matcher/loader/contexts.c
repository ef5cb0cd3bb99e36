#include "matcher/loader/contexts.h"

#include "matcher/sample/merge.h"

typedef struct {
    const SampleRecord *record;
    size_t first_unused; /* The frames before this one are cut off or replayed. */
} Context;

/* Where a function occurs in a context. */
typedef struct {
    Context *context;
    size_t frame;
} ContextFrame;
typedef VEC(ContextFrame) ContextFrames;

struct Contexts {
    Arena *arena;
    const LoadedProfile *profile;
    IdMap frames_by_function; /* By the key of a function's name. */
    ContextFrames taken;
    const SampleRecord *root; /* What `taken` was nested into. */
};

/* Of a function that recurs in a context, only the last frame counts. */
static void index_frame(Contexts *contexts, ContextFrame place)
{
    SampleName name = place.context->record->context.items[place.frame].name;
    IdEntry *entry = idmap_insert(contexts->arena, &contexts->frames_by_function,
                                  loaded_key(contexts->profile, name), NULL);
    if (!entry->value)
        entry->value = NEW(contexts->arena, ContextFrames);
    ContextFrames *all = entry->value;
    if (all->len > 0 && vec_last(all)->context == place.context)
        all->len--;
    vec_push(contexts->arena, all, place);
}

Contexts *contexts_new(Arena *arena, const LoadedProfile *profile)
{
    Contexts *contexts = NEW(arena, Contexts);
    *contexts = (Contexts){arena, profile};
    vec_each (record, &profile->selection.records) {
        Context *context = NEW(arena, Context);
        context->record = *record;
        for (size_t frame = 0; frame < (*record)->context.len; frame++)
            index_frame(contexts, (ContextFrame){context, frame});
    }
    return contexts;
}

/* Adds the context to `root`, from this frame on, as nested inlinees. */
static void nest_context(Arena *arena, SampleRecord *root, ContextFrame place)
{
    const SampleRecord *record = place.context->record;
    const SampleFrame *frames = record->context.items;
    SampleRecord *node = root;
    for (size_t i = place.frame; i + 1 < record->context.len; i++)
        node = sample_add_inlinee(arena, node, frames[i].site, frames[i + 1].name);
    /* The preinliner's mark is for one context, and is lost if that is cut or joined by another. */
    node->attributes = place.frame == 0 && !contexts_has_samples(node) ? record->attributes : 0;
    sample_record_merge(arena, node, record, 1);
}

const SampleRecord *contexts_take(Contexts *contexts, Arena *arena, SampleName function)
{
    const ContextFrames *all =
        idmap_get(&contexts->frames_by_function, loaded_key(contexts->profile, function));
    contexts->taken.len = 0;
    if (!all)
        return NULL;
    SampleRecord *root = NEW(arena, SampleRecord);
    root->name = function;
    vec_each (place, all) {
        if (place->frame < place->context->first_unused)
            continue;
        place->context->first_unused = place->frame + 1;
        vec_push(contexts->arena, &contexts->taken, *place);
        nest_context(arena, root, *place);
    }
    sample_record_settle(root);
    return contexts->root = root;
}

bool contexts_has_samples(const SampleRecord *inlinee)
{
    return inlinee->total > 0 || inlinee->lines.len > 0;
}

void contexts_mark_replayed(Contexts *contexts, const IdMap *replayed)
{
    vec_each (taken, &contexts->taken) {
        SampleContext frames = taken->context->record->context;
        const SampleRecord *node = contexts->root;
        for (size_t i = taken->frame + 1; i < frames.len; i++) {
            node = sample_find_inlinee(node, frames.items[i - 1].site, frames.items[i].name);
            if (idmap_find(replayed, (uintptr_t)node))
                taken->context->first_unused = i + 1;
        }
    }
}
