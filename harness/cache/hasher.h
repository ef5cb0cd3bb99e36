/* Digests of files' contents. A large file is read once in a run, by all the threads that need it
 * together. Nothing is kept between runs, since a write through a mapping can leave every one of a
 * file's times alone. */
#ifndef HARNESS_CACHE_HASHER_H
#define HARNESS_CACHE_HASHER_H
#include "base/map.h"
#include "harness/cache/digest.h"

#include <pthread.h>
#include <sys/stat.h>

#define HASHER_MAX_FILE_BYTES ((off_t)4 << 30)

typedef struct {
    pthread_mutex_t lock;
    pthread_cond_t finished;
    Arena arena;
    StrMap jobs; /* By stamp. */
} Hasher;

#define HASHER_INITIALIZER ((Hasher){PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER})

/* Forgets every file. Call while no other thread uses the hasher. */
void hasher_clear(Hasher *hasher);

/* Changes when the file is replaced or written to. */
Digest hasher_stamp(const struct stat *info);

/* `info` is the status of the regular file at `path`. Returns 0 or an errno value: EFBIG past the
 * limit, and ESTALE if the file no longer has that status. */
int hasher_digest(Hasher *hasher, const char *path, const struct stat *info, Digest *digest);
#endif
