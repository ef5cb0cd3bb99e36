#include "harness/update/saved_files.h"

#include "base/path.h"

#include <errno.h>
#include <unistd.h>

/* A program that writes by rename, as `sed -i` does, leaves a file in the link's place. */
static int put_link_back(Arena *arena, const SavedFile *file)
{
    if (str_eq(path_link_target(arena, file->name), file->link))
        return 0;
    const char *name = str_c(arena, file->name);
    unlink(name);
    return file->link.len > 0 && symlink(file->link.ptr, name) != 0 ? errno : 0;
}

/* Only root can give a file away. */
static int put_owner_and_mode_back(const SavedFile *file)
{
    struct stat now;
    int error = file_stat(file->path, &now);
    bool has_other_owner = now.st_uid != file->info.st_uid || now.st_gid != file->info.st_gid;
    if (!error && has_other_owner &&
        chown(file->path.ptr, file->info.st_uid, file->info.st_gid) != 0 && errno != EPERM)
        error = errno;
    if (!error && (has_other_owner || now.st_mode != file->info.st_mode) &&
        chmod(file->path.ptr, file->info.st_mode & 07777) != 0)
        error = errno;
    return error;
}

int saved_file_put_back(Arena *arena, const SavedFile *file, Str *found)
{
    if (file_read(arena, file->name, found) != 0)
        *found = (Str){0};
    int error = put_link_back(arena, file);
    Str text;
    if (!error && (file_read(arena, file->path, &text) != 0 || !str_eq(text, file->text)))
        error = file_replace(file->path, file->text);
    return error ? error : put_owner_and_mode_back(file);
}

static void put_all_back(void *context)
{
    const SavedFiles *saved = context;
    vec_each (file, &saved->files)
        saved_file_put_back(saved->arena, file, &(Str){0});
}

int saved_files_open(SavedFiles *saved, Arena *arena, StrList names, const ProcessGroup *writers)
{
    *saved = (SavedFiles){arena};
    vec_each (name, &names) {
        SavedFile file = {*name, path_link_target(arena, *name), path_real(arena, *name)};
        int error = file_stat(file.path, &file.info);
        if (error || (error = file_read(arena, file.path, &file.text)))
            return error;
        vec_push(arena, &saved->files, file);
    }
    return guardian_start(&saved->guardian, writers, put_all_back, saved);
}

void saved_files_close(SavedFiles *saved)
{
    guardian_dismiss(&saved->guardian);
}
