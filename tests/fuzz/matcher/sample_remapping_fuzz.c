/* Both kinds of remapping file. The rules end at a form feed, and a profile follows. */
#include "matcher/sample/read.h"
#include "matcher/sample/remapper.h"
#include "matcher/sample/renaming.h"

static void remap(Arena *arena, const Source *rules, const SampleProfile *profile)
{
    Diag diag = diag_new(arena);
    SampleRemapper *remapper = sample_remapper_parse(arena, rules, &diag);
    if (!remapper != (diag.errors > 0))
        abort();
    if (!remapper)
        return;
    sample_remapper_learn(remapper, profile);
    vec_each (record, &profile->records) {
        Str found = sample_remapper_find(remapper, (*record)->name.text);
        if (found.len > 0 && !str_eq(found, sample_remapper_find(remapper, found)))
            abort();
    }
}

static void rename_all(Arena *arena, const Source *rules, const SampleProfile *profile)
{
    Diag diag = diag_new(arena);
    SampleRenaming renaming = {0};
    if (sample_renaming_parse(arena, rules, &renaming, &diag))
        vec_each (record, &profile->records)
            sample_record_rename(arena, &renaming, *record, &(SampleRecord){0});
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Arena arena = {0};
    Str rest = {(const char *)data, size};
    Source rules = {STR("rules"), str_take_until(&rest, '\f')};
    SampleFile file;
    SampleError error;
    if (!sample_parse(&arena, rest, (SampleReadOptions){0}, &file, &error))
        file = (SampleFile){0};
    remap(&arena, &rules, &file.profile);
    rename_all(&arena, &rules, &file.profile);
    arena_free(&arena);
    return 0;
}
