#include "harness/cache/fact.h"

#include "base/file.h"
#include "harness/suite/timings.h"

#include <errno.h>
#include <limits.h>
#include <unistd.h>

/* These are answers that a test would get too. Any other error says nothing about the path. */
static bool is_answer(int error)
{
    return error == ENOENT || error == ENOTDIR || error == EACCES || error == ENAMETOOLONG;
}

static Digest digest_of_error(int error)
{
    return (Digest){(uint64_t)error};
}

bool fact_is_absence(Digest digest)
{
    return digest_eq(digest, digest_of_error(ENOENT));
}

static int digest_status(const char *path, const struct stat *info, Digest *digest)
{
    const uint64_t fields[] = {info->st_mode, info->st_uid, info->st_gid, info->st_rdev};
    *digest = DIGEST_OF_ARRAY(fields);
    if (!S_ISLNK(info->st_mode))
        return 0;
    char target[PATH_MAX];
    ssize_t length = readlink(path, target, sizeof target);
    if (length < 0)
        return errno;
    *digest = digest_join(*digest, digest_of((Str){target, (size_t)length}));
    return 0;
}

/* relit's own records appear beside the tests in the first run, which is no change to them. */
static int digest_listing(const char *path, Digest *digest)
{
    Arena arena = {0};
    FolderEntries entries;
    int error = file_list(&arena, str_from(path), &entries);
    Buf names = buf_new(&arena);
    vec_each (entry, &entries)
        if (!str_is(entry->name, TIMINGS_FILE_NAME) &&
            !str_is(entry->name, LIT_TIMINGS_FILE_NAME) &&
            !str_is(entry->name, CACHE_FOLDER_NAME) && !str_is(entry->name, AFFECTED_FOLDER_NAME))
            buf_printf(&names, "%u %s/", entry->type, entry->name.ptr);
    *digest = digest_of(buf_str(&names));
    arena_free(&arena);
    return error;
}

static int digest_inside(Hasher *hasher, FactKind kind, const char *path, const struct stat *info,
                         Digest *digest)
{
    int error = kind == FACT_LISTING ? digest_listing(path, digest)
                                     : hasher_digest(hasher, path, info, digest);
    if (error != EACCES)
        return error;
    *digest = digest_of_error(error);
    return 0;
}

PathState fact_observe(Hasher *hasher, FactKind kind, const char *path)
{
    struct stat info;
    if (lstat(path, &info) != 0) {
        Digest answer = digest_of_error(errno);
        return (PathState){is_answer(errno) ? 0 : errno, .status = answer, .digest = answer};
    }
    PathState seen = {.mode = info.st_mode,
                      .times = {(uint64_t)info.st_mtim.tv_sec, (uint64_t)info.st_mtim.tv_nsec}};
    seen.error = digest_status(path, &info, &seen.status);
    seen.digest = kind == FACT_TIMES ? seen.times : seen.status;
    if ((kind == FACT_CONTENTS && S_ISREG(info.st_mode)) ||
        (kind == FACT_LISTING && S_ISDIR(info.st_mode))) {
        Digest inside = {0};
        seen.error = digest_inside(hasher, kind, path, &info, &inside);
        seen.digest = digest_join(seen.status, inside);
        seen.stamp = hasher_stamp(&info);
    }
    return seen;
}
