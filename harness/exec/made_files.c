/* The file is a version line, then a description of each entry with a NUL after it. */
#include "harness/exec/made_files.h"

#include "base/buf.h"
#include "base/file.h"
#include "base/path.h"

#define VERSION_LINE "relit made files, version 1\n"

static Str describe(Arena *arena, Str folder, Str name)
{
    struct stat info = {0};
    lstat(path_join(arena, folder, name).ptr, &info);
    return str_format(arena, "%ju %jd.%09ld %.*s", (uintmax_t)info.st_ino,
                      (intmax_t)info.st_mtim.tv_sec, info.st_mtim.tv_nsec, STR_ARG(name));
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
