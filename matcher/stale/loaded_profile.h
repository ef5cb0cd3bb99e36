/* A profile made ready for matching. It never changes afterwards, so threads may share it. */
#ifndef MATCHER_STALE_LOADED_PROFILE_H
#define MATCHER_STALE_LOADED_PROFILE_H
#include "matcher/ir/module.h"
#include "matcher/sample/read.h"
#include "matcher/sample/remapper.h"

typedef struct {
    const SampleFile *file;
    SampleTraits traits;
    SampleProfile selection; /* The top-level records that count as read. */
    SampleProfile flat;      /* Those, with all instances of a function as one record. */
    IdMap mentioned;         /* The keys of the name table and of the symbol list. */
    bool keep_unique;        /* Whether ".__uniq." suffixes belong to names. */
    bool hides_callees;      /* As in LLVM, no callee of the IR equals an MD5 name. */
} LoadedProfile;

/* All of the file. Unlike in LLVM, MD5 names are matched with the IR's callees. */
LoadedProfile loaded_whole(Arena *arena, const SampleFile *file);

/* What opt sees: of an extensible binary file, only the records named after the module's functions.
 * `remapper`, which may be NULL, widens that to equivalent names, and is of no use afterwards. */
LoadedProfile loaded_for_module(Arena *arena, const SampleFile *file, const IrModule *module,
                                SampleRemapper *remapper);

/* A number that stands for the name, be it spelled out or an MD5. */
uint64_t loaded_key(const LoadedProfile *profile, SampleName name);
static inline uint64_t loaded_text_key(const LoadedProfile *profile, Str name)
{
    return loaded_key(profile, sample_name(name));
}
#endif
