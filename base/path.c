#include "base/path.h"

#include "base/buf.h"

#include <limits.h>
#include <unistd.h>

Str path_name(Str path)
{
    size_t slash = str_find_last_byte(path, '/');
    return slash == STR_NOT_FOUND ? path : str_skip(path, slash + 1);
}

Str path_folder(Str path)
{
    size_t slash = str_find_last_byte(path, '/');
    return slash == STR_NOT_FOUND ? STR(".") : str_head(path, MAX_OF(slash, 1));
}

Str path_extension(Str path)
{
    Str name = path_name(path);
    size_t dot = str_find_last_byte(name, '.');
    return str_skip(name, dot == 0 ? name.len : dot);
}

Str path_join(Arena *arena, Str folder, Str path)
{
    if (path_is_absolute(path) || folder.len == 0)
        return str_copy(arena, path);
    Buf joined = buf_new(arena);
    buf_reserve(&joined, folder.len + 1 + path.len);
    buf_add(&joined, folder);
    if (path.len > 0 && !str_ends_with(folder, STR("/")))
        buf_add_byte(&joined, '/');
    buf_add(&joined, path);
    return buf_str(&joined);
}

Str path_resolve(Arena *arena, Str folder, Str path)
{
    Str rest = path_join(arena, folder, path);
    Buf out = buf_new(arena);
    size_t root = path_is_absolute(rest), depth = 0;
    buf_reserve(&out, rest.len);
    buf_add(&out, str_head(rest, root));
    while (rest.len > 0) {
        Str name = str_take_until(&rest, '/');
        bool upwards = str_is(name, "..");
        if (upwards && depth > 0) {
            size_t slash = str_find_last_byte(buf_str(&out), '/');
            out.len = slash == STR_NOT_FOUND ? 0 : MAX_OF(slash, root);
            depth--;
        } else if (name.len > 0 && !str_is(name, ".") && !(upwards && root)) {
            if (out.len > root)
                buf_add_byte(&out, '/');
            buf_add(&out, name);
            depth += !upwards;
        }
    }
    return out.len ? buf_str(&out) : STR(".");
}

bool path_is_within(Str path, Str folder, Str *rest)
{
    str_consume_suffix(&folder, STR("/"));
    if (!str_consume(&path, folder) || (path.len > 0 && !str_consume(&path, STR("/"))))
        return false;
    if (rest)
        *rest = path;
    return true;
}

Str path_relative(Arena *arena, Str folder, Str path)
{
    Buf relative = buf_new(arena);
    Str rest;
    for (; !path_is_within(path, folder, &rest); folder = path_folder(folder))
        buf_add(&relative, STR("../"));
    buf_add(&relative, rest.len > 0 || relative.len > 0 ? rest : STR("."));
    return buf_str(&relative);
}

Str path_current(Arena *arena)
{
    char folder[PATH_MAX];
    return str_copy(arena, str_from(getcwd(folder, sizeof folder)));
}

Str path_link_target(Arena *arena, Str link)
{
    char target[PATH_MAX];
    ssize_t length = readlink(str_c(arena, link), target, sizeof target);
    return str_copy(arena, (Str){target, length > 0 ? (size_t)length : 0});
}

Str path_real(Arena *arena, Str path)
{
    char real[PATH_MAX];
    for (Str known = path; known.len > 0 && known.len < PATH_MAX;) {
        if (realpath(str_c(arena, known), real)) {
            Str rest = str_skip(path, known.len);
            str_consume(&rest, STR("/"));
            return path_resolve(arena, str_from(real), rest);
        }
        size_t slash = str_find_last_byte(known, '/');
        known.len = slash == STR_NOT_FOUND ? 0 : slash;
    }
    return path_resolve(arena, path_current(arena), path);
}
