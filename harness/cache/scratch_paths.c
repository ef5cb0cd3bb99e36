#include "harness/cache/scratch_paths.h"

#include "base/file.h"
#include "base/path.h"
#include "harness/exec/scratch.h"

/* The first name of `path` below `folder`, as a slice of it; empty if it does not lie below. */
static Str name_below(Str path, Str folder)
{
    Str rest = {0};
    return folder.len > 0 && path_is_within(path, folder, &rest) ? str_take_until(&rest, '/')
                                                                 : rest;
}

static bool is_claimed(const ScratchPaths *scratch_paths, Str path, Str name)
{
    return strmap_find(&scratch_paths->claims, str_between(path.ptr, str_end(name)));
}

Place scratch_paths_place(const ScratchPaths *scratch_paths, Str path)
{
    Str name = name_below(path, scratch_paths->tmpdir);
    if (name.len > 0)
        return is_claimed(scratch_paths, path, name) ? PLACE_OWN : PLACE_FREE_CLEARED;
    if (scratch_paths->temporary.len > 0 && path_is_within(path, scratch_paths->temporary, NULL))
        return PLACE_RELITS;
    name = name_below(path, scratch_paths->output_folder);
    if (name.len == 0)
        return PLACE_OUTSIDE;
    if (str_starts_with(name, scratch_paths->own_prefix) ||
        str_eq(name, scratch_paths->script_name) || is_claimed(scratch_paths, path, name))
        return PLACE_OWN;
    return scratch_paths->clears_shared && scratch_is_shared_name(name) ? PLACE_FREE_CLEARED
                                                                        : PLACE_FREE_KEPT;
}

bool scratch_paths_is_common_folder(const ScratchPaths *scratch_paths, Str path)
{
    return str_eq(path, scratch_paths->tmpdir) || str_eq(path, scratch_paths->output_folder);
}

void scratch_paths_claim(ScratchPaths *scratch_paths, Arena *arena, Str path)
{
    strmap_insert(arena, &scratch_paths->claims, str_copy(arena, path), NULL);
}

void scratch_paths_clear_claims(const ScratchPaths *scratch_paths)
{
    vec_each (claim, &scratch_paths->claims)
        file_remove_tree(claim->key);
}
