/* The file is a version line, then a description of each entry with a NUL after it. */
#include "harness/exec/made_files.h"

#include "base/buf.h"
#include "base/file.h"
#include "base/path.h"

#define VERSION_LINE "relit made files, version 1\n"

/* Changes with any file below the path. The kernel's limit on a path's length ends the descent. */
static uint64_t hash_tree(Str path)
{
    Arena arena = {0};
    struct stat info = {0};
    lstat(path.ptr, &info);
    uint64_t state[] = {info.st_ino, (uint64_t)info.st_mtim.tv_sec, (uint64_t)info.st_mtim.tv_nsec,
                        (uint64_t)info.st_size, 0};
    FolderEntries entries = {0};
    if (S_ISDIR(info.st_mode))
        file_list(&arena, path, &entries);
    vec_each (entry, &entries)
        state[COUNT_OF(state) - 1] += hash_tree(path_join(&arena, path, entry->name));
    arena_free(&arena);
    return str_hash((Str){(const char *)state, sizeof state});
}

static Str describe(Arena *arena, Str folder, Str name)
{
    return str_format(arena, "%jx %.*s", (uintmax_t)hash_tree(path_join(arena, folder, name)),
                      STR_ARG(name));
}

MadeFiles made_files_read(Arena *arena, Str folder)
{
    MadeFiles made = {folder};
    Str text;
    if (file_read(arena, path_join(arena, folder, STR(MADE_FILES_NAME)), &text) == 0 &&
        str_consume(&text, STR(VERSION_LINE)))
        while (text.len > 0)
            strmap_insert(arena, &made.descriptions, str_take_until(&text, '\0'), NULL);
    return made;
}

bool made_files_has(Arena *arena, const MadeFiles *made, Str name)
{
    return made->descriptions.len > 0 &&
           strmap_find(&made->descriptions, describe(arena, made->folder, name));
}

void made_files_write(Arena *arena, Str folder, StrList names)
{
    Buf text = buf_new(arena);
    buf_add(&text, STR(VERSION_LINE));
    vec_each (name, &names) {
        buf_add(&text, describe(arena, folder, *name));
        buf_add_byte(&text, '\0');
    }
    file_replace(path_join(arena, folder, STR(MADE_FILES_NAME)), buf_str(&text));
}
