#include "harness/exec/failed_files.h"

#include "base/file.h"
#include "base/path.h"
#include "harness/text/styled_text.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sys/sendfile.h>
#include <unistd.h>

enum { MAX_KEPT_MEGABYTES = 256, MAX_DEPTH = 100 };

/* No test's %t starts with this name, and the cleaning for %T leaves it alone too. */
static Str kept_folder(Arena *arena, const Attempt *attempt)
{
    return str_format(arena, "%.*s/%.*s.failed.tmp", STR_ARG(attempt->output_folder),
                      STR_ARG(path_name(attempt->test->path)));
}

static int copy_bytes(Str from, Str to, const struct stat *info)
{
    int in = open(from.ptr, O_RDONLY | O_CLOEXEC);
    int out =
        in < 0 ? -1 : open(to.ptr, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, info->st_mode & 0777);
    ssize_t sent = out < 0 ? -1 : 1;
    for (off_t at = 0; sent > 0 && at < info->st_size;)
        sent = sendfile(out, in, &at, (size_t)(info->st_size - at));
    int error = sent < 0 ? errno : 0;
    if (in >= 0)
        close(in);
    if (out >= 0)
        close(out);
    return error;
}

static int copy_link(Str from, Str to)
{
    char target[PATH_MAX] = "";
    return readlink(from.ptr, target, sizeof target - 1) < 0 || symlink(target, to.ptr) != 0 ? errno
                                                                                             : 0;
}

typedef struct {
    Arena *arena;
    off_t bytes_left;
    size_t entries;
} Copying;

/* Copies the entries of `from` whose names start with `prefix`. Pipes and devices are left out. */
static int copy_entries(Copying *copying, Str from, Str to, Str prefix, int depth)
{
    FolderEntries entries = {0};
    int error = depth > MAX_DEPTH ? ELOOP : file_list(copying->arena, from, &entries);
    for (size_t i = 0; !error && i < entries.len; i++) {
        Str name = entries.items[i].name;
        if (!str_starts_with(name, prefix))
            continue;
        Str source = path_join(copying->arena, from, name),
            copy = path_join(copying->arena, to, name);
        struct stat info;
        if (lstat(source.ptr, &info) != 0)
            return errno;
        if (copying->entries++ == 0 && (error = file_make_folders(to)))
            return error;
        if (S_ISDIR(info.st_mode) && !(error = file_make_folders(copy)))
            error = copy_entries(copying, source, copy, STR(""), depth + 1);
        else if (S_ISLNK(info.st_mode))
            error = copy_link(source, copy);
        else if (S_ISREG(info.st_mode))
            error =
                (copying->bytes_left -= info.st_size) < 0 ? EFBIG : copy_bytes(source, copy, &info);
    }
    return error;
}

Str failed_files_keep(Arena *arena, const Attempt *attempt)
{
    failed_files_drop(arena, attempt);
    Str folder = kept_folder(arena, attempt);
    Copying copying = {arena, (off_t)MAX_KEPT_MEGABYTES << 20};
    int error = copy_entries(&copying, attempt->output_folder, folder,
                             str_concat(arena, path_name(attempt->test->path), STR(".tmp")), 0);
    if (copying.entries == 0)
        return (Str){0};
    if (error) {
        failed_files_drop(arena, attempt);
        return error == EFBIG
                   ? str_format(arena, "the failed attempt's %%t is not kept: it is over %d MiB\n",
                                MAX_KEPT_MEGABYTES)
                   : str_format(arena, "the failed attempt's %%t is not kept: %s\n",
                                file_error(error));
    }
    StyledText here = styled_new(arena);
    return str_format(arena, "the failed attempt's %%t is kept in %.*s\n",
                      STR_ARG(styled_path(&here, folder)));
}

void failed_files_drop(Arena *arena, const Attempt *attempt)
{
    file_remove_tree(kept_folder(arena, attempt));
}
