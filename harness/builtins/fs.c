#include "harness/builtins/fs.h"

#include "base/path.h"
#include "harness/builtins/stream.h"
#include "harness/os/machine_fault.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <limits.h>
#include <unistd.h>

enum { FIFO_RETRY_MILLISECONDS = 10 };

typedef struct {
    char text[PATH_MAX];
    Str path;
} Location;

/* Every access starts here, so that the observer misses none. */
static int locate(const Fs *fs, FsAccess access, Str path, Location *location)
{
    Str folder = path_is_absolute(path) ? (Str){0} : fs->cwd;
    if (path.len == 0 || str_find_byte(path, '\0') != STR_NOT_FOUND)
        return ENOENT;
    if (folder.len + 1 + path.len >= sizeof location->text)
        return ENAMETOOLONG;
    char *end = location->text;
    if (folder.len > 0) {
        end = mempcpy(end, folder.ptr, folder.len);
        *end++ = '/';
    }
    end = mempcpy(end, path.ptr, path.len);
    *end = '\0';
    location->path = str_between(location->text, end);
    const FsObserver *observer = fs->observer;
    if (observer && observer->notice)
        observer->notice(observer->context, access, location->path);
    if (!observer || !observer->read_instead || (access != FS_READ && access != FS_LOOK_UP))
        return 0;
    Str other = observer->read_instead(observer->context, location->path);
    return other.ptr == location->text ? 0 : locate(&(Fs){0}, access, other, location);
}

Str fs_absolute(const Fs *fs, Arena *arena, Str path)
{
    if (path_is_absolute(path))
        return str_copy(arena, path);
    return path_join(arena, fs->cwd.len > 0 ? fs->cwd : path_current(arena), path);
}

Str fs_real(const Fs *fs, Arena *arena, Str path)
{
    Location location;
    Str absolute = fs_absolute(fs, arena, path);
    return locate(fs, FS_RESOLVE, absolute, &location) ? absolute : path_real(arena, absolute);
}

/* Returns the error. */
static int note_fault(const Fs *fs, int error)
{
    if (fs->fault && machine_fault_is(error))
        *fs->fault = error;
    return error;
}

static int open_flags(FsAccess access)
{
    if (access == FS_READ)
        return O_RDONLY;
    return O_WRONLY | O_CREAT | (access == FS_APPEND ? O_APPEND : O_TRUNC);
}

static bool is_fifo(Str path)
{
    struct stat info;
    return file_stat(path, &info) == 0 && S_ISFIFO(info.st_mode);
}

/* Until a named pipe has had a writer, reading it would seem to find its end. */
static int wait_until_readable(const Fs *fs, int fd)
{
    struct stat info;
    if (fstat(fd, &info) != 0)
        return errno;
    if (S_ISDIR(info.st_mode))
        return EISDIR;
    return !S_ISFIFO(info.st_mode) || cancel_wait(fs->cancel, fd, -1) ? 0 : ECANCELED;
}

int fs_open(const Fs *fs, Str path, FsAccess access, int *fd)
{
    Location location;
    int error = locate(fs, access, path, &location);
    if (error)
        return error;
    while ((*fd = open(location.text, open_flags(access) | O_CLOEXEC | O_NONBLOCK | O_NOCTTY,
                       0666)) < 0) {
        error = errno;
        if (error != ENXIO || !is_fifo(location.path))
            return note_fault(fs, error);
        cancel_wait(fs->cancel, -1, FIFO_RETRY_MILLISECONDS);
        if (cancel_is_raised(fs->cancel))
            return ECANCELED;
    }
    error = access == FS_READ ? wait_until_readable(fs, *fd) : 0;
    if (error) {
        close(*fd);
        *fd = -1;
    }
    return error;
}

int fs_read(const Fs *fs, Arena *arena, Str path, Str *text)
{
    int fd = -1, error = fs_open(fs, path, FS_READ, &fd);
    if (error)
        return error;
    FdInput source = input_from_fd(arena, fd, fs->cancel);
    error = source.input.rest(&source.input, arena, text);
    close(fd);
    note_fault(fs, error);
    if (source.was_too_large && fs->fault)
        *fs->fault = FS_FAULT_TOO_LARGE;
    return error;
}

int fs_write(const Fs *fs, Str path, Str data)
{
    int fd = -1, error = fs_open(fs, path, FS_WRITE, &fd);
    if (error)
        return error;
    error = file_write_all(fd, data);
    if (machine_fault_is_on(fd, error))
        note_fault(fs, error);
    return close(fd) != 0 && !error ? note_fault(fs, errno) : error;
}

int fs_stat(const Fs *fs, Str path, struct stat *info)
{
    Location location;
    *info = (struct stat){0};
    int error = locate(fs, FS_LOOK_UP, path, &location);
    return error ? error : stat(location.text, info) != 0 ? errno : 0;
}

int fs_stat_link(const Fs *fs, Str path, struct stat *info)
{
    Location location;
    *info = (struct stat){0};
    int error = locate(fs, FS_LOOK_UP_LINK, path, &location);
    return error ? error : lstat(location.text, info) != 0 ? errno : 0;
}

bool fs_is_folder(const Fs *fs, Str path)
{
    struct stat info;
    return fs_stat(fs, path, &info) == 0 && S_ISDIR(info.st_mode);
}

int fs_list(const Fs *fs, Arena *arena, Str folder, FolderEntries *entries)
{
    Location location;
    *entries = (FolderEntries){0};
    int error = locate(fs, FS_LIST, folder, &location);
    return error ? error : note_fault(fs, file_list(arena, location.path, entries));
}

int fs_make_folder(const Fs *fs, Str path)
{
    Location location;
    int error = locate(fs, FS_MAKE_FOLDER, path, &location);
    return error ? error : mkdir(location.text, 0777) != 0 ? note_fault(fs, errno) : 0;
}

int fs_make_folders(const Fs *fs, Str path)
{
    int error = fs_make_folder(fs, path);
    Str parent = path_folder(path);
    if (error == ENOENT && parent.len < path.len && !(error = fs_make_folders(fs, parent)))
        error = fs_make_folder(fs, path);
    return error && fs_is_folder(fs, path) ? 0 : error;
}

int fs_remove(const Fs *fs, Str path)
{
    Location location;
    int error = locate(fs, FS_REMOVE, path, &location);
    return error ? error : note_fault(fs, file_remove_tree(location.path));
}

static bool has_wildcard(Str name)
{
    for (size_t i = 0; i < name.len; i++)
        if (char_is_in(name.ptr[i], "*?["))
            return true;
    return false;
}

/* `folder` ends in a slash, and `ending` is a slash unless `name` is the pattern's last. */
static void add_matches(const Fs *fs, Arena *arena, Str folder, Str name, Str ending,
                        StrList *matches)
{
    struct stat info;
    if (!has_wildcard(name)) {
        Str path = str_concat(arena, str_concat(arena, folder, name), ending);
        if (fs_stat_link(fs, path, &info) == 0)
            vec_push(arena, matches, path);
        return;
    }
    FolderEntries entries;
    fs_list(fs, arena, folder, &entries);
    /* In Python's patterns, which lit uses, only `!` negates a set. */
    const char *pattern = str_replace(arena, name, STR("[^"), STR("[[.^.]")).ptr;
    vec_each (entry, &entries)
        if (fnmatch(pattern, entry->name.ptr, FNM_PERIOD | FNM_NOESCAPE) == 0)
            vec_push(arena, matches,
                     str_concat(arena, str_concat(arena, folder, entry->name), ending));
}

StrList fs_glob(const Fs *fs, Arena *arena, Str pattern)
{
    StrList matches = {0};
    bool absolute = str_consume(&pattern, STR("/"));
    vec_push(arena, &matches,
             absolute ? STR("/")
                      : str_concat(arena, fs->cwd.len ? fs->cwd : path_current(arena), STR("/")));
    for (bool last = false; !last && matches.len > 0 && !cancel_is_raised(fs->cancel);) {
        last = str_find_byte(pattern, '/') == STR_NOT_FOUND;
        Str name = str_take_until(&pattern, '/');
        StrList folders = matches;
        matches = (StrList){0};
        vec_each (folder, &folders)
            add_matches(fs, arena, *folder, name, last ? STR("") : STR("/"), &matches);
    }
    vec_sort(&matches, str_order);
    return matches;
}

Str fs_find_program(const Fs *fs, Arena *arena, Str name, Str folders)
{
    while (folders.len > 0) {
        Str path = path_join(arena, str_take_until(&folders, ':'), name);
        struct stat info;
        if (fs_stat(fs, path, &info) == 0 && !S_ISDIR(info.st_mode) && (info.st_mode & 0111))
            return fs_absolute(fs, arena, path);
    }
    return (Str){0};
}
