#include "matcher/stale/loaded_profile.h"

#include "matcher/sample/layout.h"
#include "matcher/stale/names.h"

uint64_t loaded_key(const LoadedProfile *profile, SampleName name)
{
    return profile->traits.md5_names ? sample_name_guid(name) : str_hash(name.text);
}

static LoadedProfile begin_loading(const SampleFile *file)
{
    return (LoadedProfile){
        .file = file,
        .traits = file->profile.traits,
        .selection = file->profile,
        .keep_unique = file->format != SAMPLE_EXTBINARY || file->has_unique_suffixes,
    };
}

static void finish_loading(Arena *arena, LoadedProfile *loaded)
{
    loaded->flat = sample_flatten(arena, &loaded->selection);
    vec_each (name, &loaded->file->name_table)
        idmap_insert(arena, &loaded->mentioned, loaded_key(loaded, *name), NULL);
    vec_each (symbol, &loaded->file->profile.symbols)
        idmap_insert(arena, &loaded->mentioned, loaded_text_key(loaded, *symbol), NULL);
}

LoadedProfile loaded_whole(Arena *arena, const SampleFile *file)
{
    LoadedProfile loaded = begin_loading(file);
    /* An MD5 table is never flagged, though its names were hashed with their suffixes. */
    loaded.keep_unique |= loaded.traits.md5_names;
    finish_loading(arena, &loaded);
    return loaded;
}

typedef struct {
    Arena *arena;
    const SampleProfile *all;
    SampleProfile functions; /* An empty record for each function of the module. */
    SampleRemapper *remapper;
} Selector;

static bool is_in_module(const Selector *selector, SampleName name)
{
    return sample_find_function(&selector->functions, name) ||
           (selector->remapper && sample_remapper_find(selector->remapper, name.text).len > 0);
}

/* Whether the context continues one that has a record and ends in a function of the module. */
static bool extends_wanted_context(const Selector *selector, SampleContext context)
{
    SampleFrame *frames = NEW_ARRAY(selector->arena, SampleFrame, context.len);
    for (size_t last = 0; last + 1 < context.len; last++) {
        frames[last] = (SampleFrame){.name = context.items[last].name};
        if (is_in_module(selector, frames[last].name) &&
            sample_find_context(selector->all, (SampleContext){frames, last + 1}))
            return true;
        frames[last] = context.items[last];
    }
    return false;
}

static SampleRecords select_records(Arena *arena, const LoadedProfile *loaded,
                                    const IrModule *module, SampleRemapper *remapper)
{
    Selector selector = {arena, &loaded->file->profile, .remapper = remapper,
                         .functions.traits.md5_names = loaded->traits.md5_names};
    vec_each (function, &module->functions)
        sample_add_function(arena, &selector.functions,
                            sample_name(name_own(*function, loaded->keep_unique)));
    if (remapper)
        sample_remapper_learn(remapper, &selector.functions);

    SampleRecords wanted = {0};
    vec_each (record, &selector.all->records)
        if (is_in_module(&selector, (*record)->name) ||
            extends_wanted_context(&selector, (*record)->context))
            vec_push(arena, &wanted, *record);
    return wanted;
}

LoadedProfile loaded_for_module(Arena *arena, const SampleFile *file, const IrModule *module,
                                SampleRemapper *remapper)
{
    LoadedProfile loaded = begin_loading(file);
    loaded.hides_callees = loaded.traits.md5_names;
    if (file->format == SAMPLE_EXTBINARY) {
        SampleRecords wanted = select_records(arena, &loaded, module, remapper);
        loaded.selection = (SampleProfile){.traits = loaded.traits};
        sample_profile_set_records(arena, &loaded.selection, wanted);
    }
    finish_loading(arena, &loaded);
    return loaded;
}
