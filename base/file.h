/* Whole files and folders. A function that returns int gives 0 or an errno value, which
 * `file_error` puts in words. Any thread may call these. */
#ifndef BASE_FILE_H
#define BASE_FILE_H
#include "base/str.h"

#include <sys/stat.h>

const char *file_error(int error);

/* The text is followed by a NUL, and is the caller's to change. */
int file_read(Arena *arena, Str path, Str *text);
int file_read_fd(Arena *arena, int fd, Str *text);
/* As `file_read`, with "-" for standard input. */
int file_read_input(Arena *arena, Str path, Str *text);

/* A file's text, which is not followed by a NUL and may not be changed. */
typedef struct {
    Str text;
    bool is_mapped;
} FileView;

/* As `file_read_input`, but maps what it can, so that only the parts that are read cost anything.
 */
int file_view_input(Arena *arena, Str path, FileView *view);
/* Maps all of an open file that is not empty. The descriptor may be closed afterwards. */
int file_view_fd(int fd, FileView *view);
/* A zeroed view needs no release, and allows one. */
void file_view_release(FileView *view);

int file_write_all(int fd, Str data);

/* Writes a sibling and renames it, so that a failure leaves the old file whole. Keeps an existing
 * file's owner and mode, follows links, and writes devices and pipes in place. */
int file_replace(Str path, Str data);
/* The same for contents that are not held at once. */
typedef int FileWriter(void *context, int fd);
int file_replace_with(Str path, FileWriter *write, void *context);
/* As `file_replace`, with "-" for standard output. */
int file_write_output(Str path, Str data);
/* Whether `file_replace` would be allowed, leaving nothing behind. */
int file_check_replaceable(Str path);
/* Whether writing `output` would replace `input`: both are one regular file, under any spelling or
 * through any link. "-" is standard input as `input`, and replaces nothing as `output`. */
bool file_output_replaces(Str output, Str input);

/* These follow links. */
int file_stat(Str path, struct stat *info);
bool file_exists(Str path);
bool file_is_folder(Str path);

/* With its parents; one that exists is no error. */
int file_make_folders(Str path);
/* Removes a file, a link or a folder with all in it, read-only ones too. Never follows a link. */
int file_remove_tree(Str path);

typedef struct {
    Str name;
    unsigned char type; /* A DT_ value, which some file systems leave as DT_UNKNOWN. */
} FolderEntry;
typedef VEC(FolderEntry) FolderEntries;

/* Sorted by name, without "." and "..". */
int file_list(Arena *arena, Str folder, FolderEntries *entries);
#endif
