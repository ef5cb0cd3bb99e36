/* File names as text. Only `path_current` and `path_real` ask the system.
 * What these functions allocate is followed by a NUL. */
#ifndef BASE_PATH_H
#define BASE_PATH_H
#include "base/str.h"

static inline bool path_is_absolute(Str path)
{
    return path.len > 0 && path.ptr[0] == '/';
}

/* What follows the last slash. */
Str path_name(Str path);
/* What precedes the last slash: "/" for a name in the root, "." if there is no slash. */
Str path_folder(Str path);
/* The name's last dot and what follows; empty if there is none or it only begins the name. */
Str path_extension(Str path);

/* `path` itself if it is absolute or `folder` is empty. */
Str path_join(Arena *arena, Str folder, Str path);
/* Joins, then folds ".", ".." and repeated slashes without looking at links. */
Str path_resolve(Arena *arena, Str folder, Str path);
/* Whether `path` is `folder` or lies below it; both must be resolved. `rest` may be NULL. */
bool path_is_within(Str path, Str folder, Str *rest);
/* The way from `folder` to `path`, with ".." where needed; both must be resolved and absolute. */
Str path_relative(Arena *arena, Str folder, Str path);

/* The process's working folder; empty if it has been removed. */
Str path_current(Arena *arena);
/* Where a symbolic link leads, as it is written. Empty if that cannot be read. */
Str path_link_target(Arena *arena, Str link);

/* With links followed as far as the path exists; the rest is kept as written. */
Str path_real(Arena *arena, Str path);
#endif
