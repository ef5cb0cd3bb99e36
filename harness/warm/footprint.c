#include "harness/warm/footprint.h"

#include <fcntl.h>

/* All zeros for a file that is missing. */
typedef struct {
    uint64_t device, inode, mode, size;
    struct timespec modified, changed;
} Stamp;

typedef struct {
    Str path;
    FsAccess access;
    Stamp stamp;
} UsedFile;

/* The kernel's own files have no meaningful times. */
static bool has_stamp(const UsedFile *file)
{
    return !str_starts_with(file->path, STR("/proc/")) &&
           !str_starts_with(file->path, STR("/sys/"));
}

static Stamp take_stamp(const UsedFile *file)
{
    struct stat info;
    int flags = file->access == FS_LOOK_UP_LINK ? AT_SYMLINK_NOFOLLOW : 0;
    if (!has_stamp(file) || fstatat(AT_FDCWD, file->path.ptr, &info, flags) != 0)
        return (Stamp){0};
    Stamp stamp = {info.st_dev, info.st_ino, info.st_mode};
    if (S_ISREG(info.st_mode) || S_ISLNK(info.st_mode) || file->access == FS_LIST) {
        stamp.size = (uint64_t)info.st_size;
        stamp.modified = info.st_mtim;
        stamp.changed = info.st_ctim;
    }
    return stamp;
}

void footprint_add(Arena *arena, Footprint *footprint, FsAccess access, Str path)
{
    bool added;
    Str key = str_format(arena, "%d %.*s", (int)access, STR_ARG(path));
    StrEntry *entry = strmap_insert(arena, &footprint->files, key, &added);
    if (!added)
        return;
    UsedFile *file = entry->value = NEW(arena, UsedFile);
    *file = (UsedFile){str_tail(key, path.len), access};
    file->stamp = take_stamp(file);
}

bool footprint_is_current(const Footprint *footprint)
{
    vec_each (entry, &footprint->files) {
        const UsedFile *file = entry->value;
        Stamp now = take_stamp(file);
        if (memcmp(&now, &file->stamp, sizeof now) != 0)
            return false;
    }
    return true;
}
