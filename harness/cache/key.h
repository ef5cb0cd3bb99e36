/* All that a test's verdict rests on before it opens a file. The key is kept in named parts, so
 * that a miss can be explained. Of the environment it holds digests, and never values. */
#ifndef HARNESS_CACHE_KEY_H
#define HARNESS_CACHE_KEY_H
#include "harness/cache/hasher.h"
#include "harness/exec/attempt.h"

typedef struct {
    Str name; /* "the test file", or "$PATH". */
    Digest digest;
} KeyPart;
typedef VEC(KeyPart) Key;

/* The parts that are the same for all tests. Call while no worker runs. Returns 0, or the errno
 * value that kept relit from reading its own files. */
int key_of_run(Arena *arena, Hasher *hasher, Key *key);

/* The digest of relit's program and libraries, which is in such a key. */
Digest key_part_for_relit(Key of_run);

/* `temporary` is the run's temporary folder, whose name makes no difference to the key. */
Key key_of_test(Arena *arena, Key of_run, const Attempt *attempt, Str temporary);

/* Says how they differ; empty if they do not. */
Str key_difference(Arena *arena, Key old, Key now);
#endif
