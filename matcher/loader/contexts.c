#include "matcher/loader/contexts.h"

#include "matcher/sample/merge.h"

typedef struct {
    const SampleRecord *record;
    size_t first_free; /* The frames before this one are cut off or replayed. */
} Context;

typedef struct {
    Context *context;
    size_t frame;
} Appearance;
typedef VEC(Appearance) Appearances;

struct Contexts {
    Arena *arena;
    const LoadedProfile *profile;
    IdMap appearances; /* By the key of a function's name. */
    Appearances taken;
    const SampleRecord *root; /* What `taken` was nested into. */
};

/* Of a function that recurs in a context, only the last frame counts. */
static void add_appearance(Contexts *contexts, Appearance appearance)
{
    SampleName name = appearance.context->record->context.items[appearance.frame].name;
    IdEntry *entry = idmap_insert(contexts->arena, &contexts->appearances,
                                  loaded_key(contexts->profile, name), NULL);
    if (!entry->value)
        entry->value = NEW(contexts->arena, Appearances);
    Appearances *all = entry->value;
    if (all->len > 0 && vec_last(all)->context == appearance.context)
        all->len--;
    vec_push(contexts->arena, all, appearance);
}

Contexts *contexts_new(Arena *arena, const LoadedProfile *profile)
{
    Contexts *contexts = NEW(arena, Contexts);
    *contexts = (Contexts){arena, profile};
    vec_each (record, &profile->selection.records) {
        Context *context = NEW(arena, Context);
        context->record = *record;
        for (size_t frame = 0; frame < (*record)->context.len; frame++)
            add_appearance(contexts, (Appearance){context, frame});
    }
    return contexts;
}

static void nest(Arena *arena, SampleRecord *root, Appearance appearance)
{
    const SampleRecord *record = appearance.context->record;
    const SampleFrame *frames = record->context.items;
    SampleRecord *node = root;
    for (size_t i = appearance.frame; i + 1 < record->context.len; i++)
        node = sample_add_inlinee(arena, node, frames[i].site, frames[i + 1].name);
    /* The preinliner's mark is for one context, and is lost if that is cut or joined by another. */
    node->attributes =
        appearance.frame == 0 && !contexts_has_samples(node) ? record->attributes : 0;
    sample_record_merge(arena, node, record, 1);
}

const SampleRecord *contexts_take(Contexts *contexts, Arena *arena, SampleName function)
{
    const Appearances *all =
        idmap_get(&contexts->appearances, loaded_key(contexts->profile, function));
    contexts->taken.len = 0;
    if (!all)
        return NULL;
    SampleRecord *root = NEW(arena, SampleRecord);
    root->name = function;
    vec_each (appearance, all) {
        if (appearance->frame < appearance->context->first_free)
            continue;
        appearance->context->first_free = appearance->frame + 1;
        vec_push(contexts->arena, &contexts->taken, *appearance);
        nest(arena, root, *appearance);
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
                taken->context->first_free = i + 1;
        }
    }
}
