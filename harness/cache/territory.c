#include "harness/cache/territory.h"

#include "base/file.h"
#include "base/path.h"
#include "harness/run/scratch.h"

/* The first name of `path` below `folder`, as a slice of it; empty if it does not lie below. */
static Str name_below(Str path, Str folder)
{
    Str rest = {0};
    return folder.len > 0 && path_is_within(path, folder, &rest) ? str_take_until(&rest, '/')
                                                                 : rest;
}

static bool is_claimed(const Territory *territory, Str path, Str name)
{
    return strmap_find(&territory->claims, str_between(path.ptr, str_end(name)));
}

Place territory_place(const Territory *territory, Str path)
{
    Str name = name_below(path, territory->tmpdir);
    if (name.len > 0)
        return is_claimed(territory, path, name) ? PLACE_OWN : PLACE_FREE_CLEARED;
    if (territory->temporary.len > 0 && path_is_within(path, territory->temporary, NULL))
        return PLACE_RELITS;
    name = name_below(path, territory->output_folder);
    if (name.len == 0)
        return PLACE_OUTSIDE;
    if (str_starts_with(name, territory->own_prefix) || str_eq(name, territory->script_name) ||
        is_claimed(territory, path, name))
        return PLACE_OWN;
    return territory->clears_shared && scratch_is_shared_name(name) ? PLACE_FREE_CLEARED
                                                                    : PLACE_FREE_KEPT;
}

bool territory_is_common_folder(const Territory *territory, Str path)
{
    return str_eq(path, territory->tmpdir) || str_eq(path, territory->output_folder);
}

void territory_claim(Territory *territory, Arena *arena, Str path)
{
    strmap_insert(arena, &territory->claims, str_copy(arena, path), NULL);
}

void territory_clear_claims(const Territory *territory)
{
    vec_each (claim, &territory->claims)
        file_remove_tree(claim->key);
}
