#include "base/file.h"

#include "base/buf.h"
#include "base/path.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

typedef struct {
    char text[PATH_MAX];
} SystemPath;

static int system_path(Str path, SystemPath *out)
{
    if (path.len >= sizeof out->text)
        return ENAMETOOLONG;
    if (path.len == 0 || str_find_byte(path, '\0') != STR_NOT_FOUND)
        return ENOENT;
    memcpy(out->text, path.ptr, path.len);
    out->text[path.len] = '\0';
    return 0;
}

static int open_path(Str path, int flags, int *fd)
{
    SystemPath name;
    int error = system_path(path, &name);
    if (error)
        return error;
    *fd = open(name.text, flags | O_CLOEXEC, 0666);
    return *fd < 0 ? errno : 0;
}

const char *file_error(int error)
{
    const char *words = strerrordesc_np(error);
    return words ? words : "Unknown error";
}

/* Whether a read or write that just failed is worth repeating. */
static bool becomes_ready(int fd, short events)
{
    if (errno != EAGAIN)
        return errno == EINTR;
    return poll(&(struct pollfd){.fd = fd, .events = events}, 1, -1) >= 0 || errno == EINTR;
}

int file_read_fd(Arena *arena, int fd, Str *text)
{
    struct stat info;
    if (fstat(fd, &info) != 0)
        return errno;
    Buf data = buf_new(arena);
    buf_reserve(&data, S_ISREG(info.st_mode) ? (size_t)info.st_size + 1 : 16 << 10);
    for (;;) {
        char *at = buf_reserve(&data, 1);
        ssize_t got = read(fd, at, data.cap - data.len - 1);
        if (got == 0)
            break;
        if (got > 0)
            data.len += (size_t)got;
        else if (!becomes_ready(fd, POLLIN))
            return errno;
    }
    *text = buf_str(&data);
    return 0;
}

int file_read(Arena *arena, Str path, Str *text)
{
    int fd = -1, error = open_path(path, O_RDONLY, &fd);
    if (error)
        return error;
    error = file_read_fd(arena, fd, text);
    close(fd);
    return error;
}

int file_read_input(Arena *arena, Str path, Str *text)
{
    return str_is(path, "-") ? file_read_fd(arena, STDIN_FILENO, text)
                             : file_read(arena, path, text);
}

static bool map_whole(int fd, Str *text)
{
    struct stat info;
    if (fstat(fd, &info) != 0 || !S_ISREG(info.st_mode) || lseek(fd, 0, SEEK_CUR) != 0)
        return false;
    void *start = mmap(NULL, (size_t)info.st_size, PROT_READ, MAP_PRIVATE, fd, 0);
    if (start != MAP_FAILED)
        *text = (Str){start, (size_t)info.st_size};
    return start != MAP_FAILED;
}

int file_view_input(Arena *arena, Str path, FileView *view)
{
    *view = (FileView){0};
    bool is_input = str_is(path, "-");
    int fd = is_input ? STDIN_FILENO : open(str_c(arena, path), O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return errno;
    view->is_mapped = map_whole(fd, &view->text);
    int error = view->is_mapped ? 0 : file_read_fd(arena, fd, &view->text);
    if (!is_input)
        close(fd);
    return error;
}

int file_view_fd(int fd, FileView *view)
{
    *view = (FileView){0};
    view->is_mapped = lseek(fd, 0, SEEK_SET) == 0 && map_whole(fd, &view->text);
    return view->is_mapped ? 0 : errno;
}

void file_view_release(FileView *view)
{
    if (view->is_mapped)
        munmap((void *)view->text.ptr, view->text.len);
    *view = (FileView){0};
}

int file_write_all(int fd, Str data)
{
    while (data.len > 0) {
        ssize_t written = write(fd, data.ptr, data.len);
        if (written >= 0)
            data = str_skip(data, (size_t)written);
        else if (!becomes_ready(fd, POLLOUT))
            return errno;
    }
    return 0;
}

typedef struct {
    FileWriter *write;
    void *context;
} Contents;

static int write_text(void *text, int fd)
{
    return file_write_all(fd, *(const Str *)text);
}

static int write_and_close(int fd, Contents contents)
{
    int error = contents.write(contents.context, fd);
    return close(fd) != 0 && !error ? errno : error;
}

/* Creates a file beside `target` under a name that no other thread or process is using. */
static int create_sibling(Arena *arena, Str target, Str *sibling, int *fd)
{
    int error = EEXIST;
    for (unsigned attempt = 0; error == EEXIST; attempt++) {
        *sibling = path_join(arena, path_folder(target),
                             str_format(arena, ".new-%d-%u", gettid(), attempt));
        error = open_path(*sibling, O_WRONLY | O_CREAT | O_EXCL, fd);
    }
    return error;
}

/* Only root can give a file away, but anyone may keep a group that they are in. */
static void copy_owner_and_mode(int fd, const struct stat *old)
{
    bool has_group =
        fchown(fd, old->st_uid, old->st_gid) == 0 || fchown(fd, (uid_t)-1, old->st_gid) == 0;
    fchmod(fd, old->st_mode & (has_group ? 07777 : 0777));
}

/* Without `data`, only tries whether the sibling can be made. */
static int replace_by_rename(Str path, const struct stat *old, const Contents *data)
{
    Arena arena = {0};
    Str target = path_real(&arena, path), sibling;
    int fd = -1, error = create_sibling(&arena, target, &sibling, &fd);
    if (!error) {
        if (old)
            copy_owner_and_mode(fd, old);
        error = write_and_close(fd, data ? *data : (Contents){write_text, &(Str){"\n", 1}});
        if (!error && data && rename(sibling.ptr, target.ptr) != 0)
            error = errno;
        if (error || !data)
            unlink(sibling.ptr);
    }
    arena_free(&arena);
    return error;
}

/* Renaming over /dev/stdout, where that leads to a file, would cut the stream off from it. */
static bool is_written_in_place(Str path, const struct stat *info)
{
    return !S_ISREG(info->st_mode) || str_starts_with(path, STR("/dev/std")) ||
           str_starts_with(path, STR("/dev/fd/")) || str_starts_with(path, STR("/proc/"));
}

static int replace(Str path, const Contents *data)
{
    struct stat old;
    int fd = -1, error = file_stat(path, &old);
    if (error)
        return error == ENOENT && path.len > 0 ? replace_by_rename(path, NULL, data) : error;
    if (S_ISDIR(old.st_mode))
        return EISDIR;
    if (!is_written_in_place(path, &old))
        return replace_by_rename(path, &old, data);
    if (!data)
        return 0;
    error = open_path(path, O_WRONLY | O_APPEND, &fd);
    return error ? error : write_and_close(fd, *data);
}

int file_replace(Str path, Str data)
{
    return file_replace_with(path, write_text, &data);
}

int file_replace_with(Str path, FileWriter *write, void *context)
{
    return replace(path, &(Contents){write, context});
}

int file_check_replaceable(Str path)
{
    return replace(path, NULL);
}

bool file_output_replaces(Str output, Str input)
{
    struct stat written, read;
    if (str_is(output, "-") || file_stat(output, &written) != 0 || !S_ISREG(written.st_mode))
        return false;
    int error = str_is(input, "-") ? fstat(STDIN_FILENO, &read) : file_stat(input, &read);
    return !error && written.st_dev == read.st_dev && written.st_ino == read.st_ino;
}

int file_write_output(Str path, Str data)
{
    return str_is(path, "-") ? file_write_all(STDOUT_FILENO, data) : file_replace(path, data);
}

int file_stat(Str path, struct stat *info)
{
    SystemPath name;
    int error = system_path(path, &name);
    *info = (struct stat){0};
    return error ? error : stat(name.text, info) != 0 ? errno : 0;
}

bool file_exists(Str path)
{
    struct stat info;
    return file_stat(path, &info) == 0;
}

bool file_is_folder(Str path)
{
    struct stat info;
    return file_stat(path, &info) == 0 && S_ISDIR(info.st_mode);
}

int file_make_folders(Str path)
{
    SystemPath name;
    int error = system_path(path, &name);
    if (error || mkdir(name.text, 0777) == 0)
        return error;
    error = errno;
    Str parent = path_folder(path);
    if (error == ENOENT && parent.len < path.len && !(error = file_make_folders(parent)))
        error = mkdir(name.text, 0777) == 0 ? 0 : errno;
    return error && file_is_folder(path) ? 0 : error;
}

static bool is_dot_entry(const struct dirent *entry)
{
    return strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0;
}

static int remove_at(int parent, const char *name)
{
    if (unlinkat(parent, name, 0) == 0)
        return 0;
    if (errno != EISDIR)
        return errno;
    if (faccessat(parent, name, R_OK | W_OK | X_OK, 0) != 0)
        fchmodat(parent, name, S_IRWXU, 0);
    int fd = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC), error = 0;
    if (fd < 0)
        return errno;
    DIR *folder = fdopendir(fd);
    if (!folder)
        out_of_memory();
    for (const struct dirent *entry; (entry = readdir(folder));) {
        int problem = is_dot_entry(entry) ? 0 : remove_at(fd, entry->d_name);
        if (problem && problem != ENOENT)
            error = problem;
    }
    closedir(folder);
    return error ? error : unlinkat(parent, name, AT_REMOVEDIR) != 0 ? errno : 0;
}

int file_remove_tree(Str path)
{
    SystemPath name;
    int error = system_path(path, &name);
    return error ? error : remove_at(AT_FDCWD, name.text);
}

int file_list(Arena *arena, Str folder, FolderEntries *entries)
{
    *entries = (FolderEntries){0};
    DIR *stream = opendir(str_c(arena, folder));
    if (!stream)
        return errno;
    for (;;) {
        errno = 0;
        const struct dirent *entry = readdir(stream);
        if (!entry)
            break;
        if (!is_dot_entry(entry))
            vec_push(arena, entries,
                     (FolderEntry){str_copy(arena, str_from(entry->d_name)), entry->d_type});
    }
    int error = errno;
    closedir(stream);
    vec_sort(entries, str_order);
    return error;
}
