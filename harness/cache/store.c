#include "harness/cache/store.h"

#include "base/file.h"
#include "base/path.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <time.h>
#include <unistd.h>

#define ENTRY_SUFFIX ".pass"
#define UNFINISHED_PREFIX ".new-" /* As `file_replace` names its files. */

/* Uses within this time count as one, which spares most runs a write for each test. No write takes
 * as long, so an unfinished file of this age is abandoned. */
enum { RECENT_SECONDS = 3600, ENTRY_NAME_DIGITS = 32 };

typedef struct {
    Str path;
    time_t used;
    uint64_t bytes;
} StoredFile;
typedef VEC(StoredFile) StoredFiles;

int store_prepare(Str folder)
{
    if (file_is_folder(folder))
        return 0;
    Arena arena = {0};
    int error = file_make_folders(folder);
    if (!error)
        error = file_replace(path_join(&arena, folder, STR(".gitignore")), STR("*\n"));
    arena_free(&arena);
    return error;
}

Str store_path(Arena *arena, Str folder, Digest test_identity)
{
    return str_format(arena, "%.*s/%016" PRIx64 "%016" PRIx64 ENTRY_SUFFIX, STR_ARG(folder),
                      test_identity.high, test_identity.low);
}

static bool is_recent(const struct stat *info)
{
    return time(NULL) - info->st_mtime < RECENT_SECONDS;
}

static int read_entry(Arena *arena, int fd, Str *bytes)
{
    struct stat info;
    if (fstat(fd, &info) != 0)
        return errno;
    if (!S_ISREG(info.st_mode) || info.st_size > STORE_MAX_ENTRY_BYTES)
        return EINVAL;
    if (!is_recent(&info))
        futimens(fd, NULL);
    return file_read_fd(arena, fd, bytes);
}

int store_read(Arena *arena, Str path, Str *bytes)
{
    int fd = open(path.ptr, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOFOLLOW);
    if (fd < 0)
        return errno;
    int error = read_entry(arena, fd, bytes);
    close(fd);
    return error;
}

int store_write(Str path, Str bytes)
{
    return bytes.len > STORE_MAX_ENTRY_BYTES ? EFBIG : store_write_large(path, bytes);
}

int store_write_large(Str path, Str bytes)
{
    /* A restored store may hold anything under this name, and a link must not be written through.
     */
    struct stat info;
    if (lstat(path.ptr, &info) == 0 && !S_ISREG(info.st_mode))
        file_remove_tree(path);
    return file_replace(path, bytes);
}

static bool is_hex_digit(char c)
{
    return char_digit_value(c) < 16;
}

static bool is_entry_name(Str name)
{
    return str_take_while(&name, is_hex_digit).len == ENTRY_NAME_DIGITS &&
           str_is(name, ENTRY_SUFFIX);
}

static int compare_by_use(const void *a, const void *b)
{
    return ORDER_OF(((const StoredFile *)b)->used, ((const StoredFile *)a)->used);
}

static void list_or_remove_file(Arena *arena, Str folder, Str name, StoredFiles *stored)
{
    Str path = path_join(arena, folder, name);
    struct stat info;
    if (lstat(path.ptr, &info) != 0)
        return;
    if (is_entry_name(name))
        vec_push(arena, stored, (StoredFile){path, info.st_mtime, (uint64_t)info.st_size});
    else if (str_starts_with(name, STR(UNFINISHED_PREFIX)) && !is_recent(&info))
        unlink(path.ptr);
}

void store_trim(Str folder, uint64_t max_bytes)
{
    Arena arena = {0};
    FolderEntries entries;
    StoredFiles stored = {0};
    file_list(&arena, folder, &entries);
    vec_each (entry, &entries)
        list_or_remove_file(&arena, folder, entry->name, &stored);
    vec_sort(&stored, compare_by_use);
    uint64_t total = 0;
    vec_each (file, &stored)
        if ((total += file->bytes) > max_bytes)
            unlink(file->path.ptr);
    arena_free(&arena);
}
