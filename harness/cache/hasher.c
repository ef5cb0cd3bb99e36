#include "harness/cache/hasher.h"

#include <errno.h>
#include <fcntl.h>
#include <time.h>
#include <unistd.h>

/* A piece stays in the processor's cache between the read and the hash. A slice is one thread's
 * share at a time. */
enum { PIECE_BYTES = 64 << 10, SLICE_BYTES = 2 << 20 };

typedef struct {
    Digest stamp;
    Digest *slices;
    size_t count, taken, done;
    int error;
} Job;

void hasher_clear(Hasher *hasher)
{
    hasher->jobs = (StrMap){0};
    arena_free(&hasher->arena);
}

Digest hasher_stamp(const struct stat *info)
{
    const int64_t fields[] = {(int64_t)info->st_dev, (int64_t)info->st_ino, info->st_size,
                              info->st_mtim.tv_sec,  info->st_mtim.tv_nsec, info->st_ctim.tv_sec,
                              info->st_ctim.tv_nsec};
    return DIGEST_OF_ARRAY(fields);
}

/* A second write within one tick of the file system's clock leaves the stamp as it is. A time
 * with no fraction suggests a clock that counts in seconds, or in twos. */
static bool is_stamp_settled(const struct stat *info)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    double age = (double)(now.tv_sec - info->st_ctim.tv_sec) +
                 (double)(now.tv_nsec - info->st_ctim.tv_nsec) / 1e9;
    double tick = info->st_ctim.tv_nsec ? 0.02 : 2;
    return age > tick || age < -tick;
}

/* Goes on to the end of the slice or of the file, whose size may be made up, as it is in /proc. */
static int hash_slice(int fd, size_t index, Digest *digest)
{
    char piece[PIECE_BYTES];
    *digest = (Digest){0};
    for (size_t at = index * SLICE_BYTES, end = at + SLICE_BYTES; at < end;) {
        ssize_t got = pread(fd, piece, MIN_OF(sizeof piece, end - at), (off_t)at);
        if (got <= 0)
            return got < 0 ? errno : 0;
        *digest = digest_join(*digest, digest_of((Str){piece, (size_t)got}));
        at += (size_t)got;
    }
    return 0;
}

static Job *find_job(Hasher *hasher, const struct stat *info)
{
    Digest stamp = hasher_stamp(info);
    Job *job = strmap_get(&hasher->jobs, (Str){(const char *)&stamp, sizeof stamp});
    if (job)
        return job;
    job = NEW(&hasher->arena, Job);
    job->stamp = stamp;
    job->count = ((size_t)info->st_size + SLICE_BYTES - 1) / SLICE_BYTES;
    job->slices = NEW_ARRAY(&hasher->arena, Digest, job->count);
    Str key = {(const char *)&job->stamp, sizeof stamp};
    if (is_stamp_settled(info))
        strmap_insert(&hasher->arena, &hasher->jobs, key, NULL)->value = job;
    return job;
}

static int hash_together(Hasher *hasher, int fd, const struct stat *info, Digest *digest)
{
    pthread_mutex_lock(&hasher->lock);
    Job *job = find_job(hasher, info);
    while (job->taken < job->count) {
        size_t index = job->taken++;
        pthread_mutex_unlock(&hasher->lock);
        int error = hash_slice(fd, index, &job->slices[index]);
        pthread_mutex_lock(&hasher->lock);
        job->error = error ? error : job->error;
        if (++job->done == job->count)
            pthread_cond_broadcast(&hasher->finished);
    }
    while (job->done < job->count)
        pthread_cond_wait(&hasher->finished, &hasher->lock);
    pthread_mutex_unlock(&hasher->lock);
    *digest = digest_of((Str){(const char *)job->slices, job->count * sizeof(Digest)});
    return job->error;
}

static bool is_same_file(int fd, const struct stat *info)
{
    struct stat now;
    return fstat(fd, &now) == 0 && digest_eq(hasher_stamp(&now), hasher_stamp(info));
}

int hasher_digest(Hasher *hasher, const char *path, const struct stat *info, Digest *digest)
{
    if (info->st_size > HASHER_MAX_FILE_BYTES)
        return EFBIG;
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (fd < 0)
        return errno;
    int error = !is_same_file(fd, info)        ? ESTALE
                : info->st_size <= PIECE_BYTES ? hash_slice(fd, 0, digest)
                                               : hash_together(hasher, fd, info, digest);
    close(fd);
    return error;
}
