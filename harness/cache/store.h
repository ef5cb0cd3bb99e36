/* A folder with a file for each test. Files arrive by rename and need no locks, so any number of
 * threads and runs may use it, and it may be copied at any moment. A function that returns int
 * gives 0 or an errno value. */
#ifndef HARNESS_CACHE_STORE_H
#define HARNESS_CACHE_STORE_H
#include "harness/cache/digest.h"

enum { STORE_MAX_ENTRY_BYTES = 64 << 20 };

/* Makes the folder if need be. One that relit makes tells git to ignore it. */
int store_prepare(Str folder);

Str store_path(Arena *arena, Str folder, Digest test_identity);

/* Also marks the entry as recently used. */
int store_read(Arena *arena, Str path, Str *bytes);
int store_write(Str path, Str bytes);
/* The same for a file of any size, which `store_read` may refuse. */
int store_write_large(Str path, Str bytes);

/* Removes the entries that were used longest ago until the rest fit, and what killed runs left
 * half written. Other files in the folder are left alone. */
void store_trim(Str folder, uint64_t max_bytes);
#endif
