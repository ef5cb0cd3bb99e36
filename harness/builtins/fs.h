/* The one door to the file system for all that a test does inside relit. Paths are relative to the
 * test's working folder. A function that returns int gives 0 or an errno value. */
#ifndef HARNESS_BUILTINS_FS_H
#define HARNESS_BUILTINS_FS_H
#include "base/cancel.h"
#include "base/file.h"

/* The most that a builtin holds in memory of one file or pipe. More is EFBIG. */
#define FS_MAX_READ_BYTES ((size_t)1 << 30)

typedef enum {
    FS_READ,         /* The contents are used. */
    FS_LOOK_UP,      /* Only whether it exists, its type and its mode are used. */
    FS_LOOK_UP_LINK, /* The same, without following a link in the last place. */
    FS_RESOLVE,      /* Where the links along the path lead is used. */
    FS_LIST,         /* The names in a folder are used. */
    FS_WRITE,        /* A file is created or emptied. */
    FS_APPEND,       /* A file is created or added to. */
    FS_MAKE_FOLDER,
    FS_REMOVE, /* With all that is below it. */
} FsAccess;

/* Told of each access before it is tried, so also of those that fail. `path` is absolute but not
 * folded, ends in a NUL, and is valid only during the call. */
typedef struct {
    void (*notice)(void *context, FsAccess access, Str path); /* May be NULL. */
    void *context;
    /* The file to read or look up in place of `path`, which may be that itself. May be NULL. */
    Str (*read_instead)(void *context, Str path);
} FsObserver;

enum { FS_FAULT_TOO_LARGE = -1 };

typedef struct {
    Str cwd;                    /* Absolute, or empty for the process's own. */
    const FsObserver *observer; /* May be NULL. */
    const Cancel *cancel; /* Ends the wait for a pipe or device with ECANCELED. May be NULL. */
    int *fault; /* Set to the errno value of a machine's fault, or as above. May be NULL. */
} Fs;

Str fs_absolute(const Fs *fs, Arena *arena, Str path);
/* Absolute, with links followed as far as the path exists. */
Str fs_real(const Fs *fs, Arena *arena, Str path);

/* The text is followed by a NUL, and is the caller's to change. */
int fs_read(const Fs *fs, Arena *arena, Str path, Str *text);
/* Writes in place, as a redirect does. */
int fs_write(const Fs *fs, Str path, Str data);
/* `access` is FS_READ, FS_WRITE or FS_APPEND. The descriptor does not block, and the caller closes
 * it. */
int fs_open(const Fs *fs, Str path, FsAccess access, int *fd);

int fs_stat(const Fs *fs, Str path, struct stat *info);
int fs_stat_link(const Fs *fs, Str path, struct stat *info);
bool fs_is_folder(const Fs *fs, Str path);
int fs_list(const Fs *fs, Arena *arena, Str folder, FolderEntries *entries);

int fs_make_folder(const Fs *fs, Str path);
/* With its parents; one that exists is no error. */
int fs_make_folders(const Fs *fs, Str path);
/* A file, a link, or a folder with all in it. */
int fs_remove(const Fs *fs, Str path);

/* The absolute paths that match, sorted. Only a pattern that starts with a dot matches one. */
StrList fs_glob(const Fs *fs, Arena *arena, Str pattern);
/* The absolute path of the first executable file of this name in the colon-separated folders;
 * empty if there is none. */
Str fs_find_program(const Fs *fs, Arena *arena, Str name, Str folders);
#endif
