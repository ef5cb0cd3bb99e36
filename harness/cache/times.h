/* Which passes may rest on the times of files. Nearly every program asks for the status of the
 * files that it opens, so that call says nothing: the signs are what the test runs and what it
 * says. */
#ifndef HARNESS_CACHE_TIMES_H
#define HARNESS_CACHE_TIMES_H
#include "base/str.h"

/* Whether the program's work is to look at times, also through a descriptor. */
bool times_are_read_by_program(Str path);
/* Whether a command, a script or a source has a word that asks for a file's time. */
bool times_are_named_in_text(Str text);
/* The same for the regular file at a real path, which is followed by a NUL. Binary files and the
 * system's own do not count. */
bool times_are_named_in_file(Str path);
#endif
