/* Files that another program is about to edit in place. They are put back afterwards, and also if
 * relit is killed meanwhile. */
#ifndef HARNESS_UPDATE_SAVED_FILES_H
#define HARNESS_UPDATE_SAVED_FILES_H
#include "base/file.h"
#include "harness/os/guardian.h"

typedef struct {
    Str name; /* As the program knows it. */
    Str link; /* What `name` points to, if it is a symbolic link. */
    Str path; /* With its links followed. */
    Str text;
    struct stat info;
} SavedFile;

typedef struct {
    Arena *arena;
    VEC(SavedFile) files;
    Guardian guardian;
} SavedFiles;

/* Call before the program starts among `writers`. Returns 0 or an errno value. */
int saved_files_open(SavedFiles *saved, Arena *arena, StrList names, const ProcessGroup *writers);
void saved_files_close(SavedFiles *saved);

/* Restores the text, owner, mode and link. `found` gets the text that was there instead; its `ptr`
 * is NULL if the file was gone. Returns 0 or an errno value. */
int saved_file_put_back(Arena *arena, const SavedFile *file, Str *found);
#endif
