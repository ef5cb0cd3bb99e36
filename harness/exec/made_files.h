/* The record of what tests have made in an Output folder under names that are no test's own. Only
 * what is on it, and has not been changed since, is relit's to remove. */
#ifndef HARNESS_EXEC_MADE_FILES_H
#define HARNESS_EXEC_MADE_FILES_H
#include "base/map.h"

#define MADE_FILES_NAME ".made-by-tests"

typedef struct {
    Str folder;
    StrMap descriptions; /* A set. */
} MadeFiles;

/* A record that is missing or unreadable is empty. */
MadeFiles made_files_read(Arena *arena, Str folder);
bool made_files_has(Arena *arena, const MadeFiles *made, Str name);
void made_files_write(Arena *arena, Str folder, StrList names);
#endif
