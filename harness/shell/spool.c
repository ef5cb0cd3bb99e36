#include "harness/shell/spool.h"

#include "base/path.h"
#include "harness/builtins/fs.h"
#include "harness/builtins/stream.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum { MAX_BYTES_IN_MEMORY = 8 << 20 };

Spool spool_new(Arena *arena, Str folder)
{
    return (Spool){folder, buf_new(arena), buf_new(arena), .fd = -1};
}

void spool_close(Spool *spool)
{
    if (spool->fd >= 0)
        close(spool->fd);
    spool->fd = -1;
    spool->file_start = spool->file_end = 0;
}

static int spill(Spool *spool)
{
    if (spool->fd < 0) {
        char *name = (char *)path_join(spool->newest.arena, spool->folder, STR("pipe-XXXXXX")).ptr;
        spool->fd = mkostemp(name, O_CLOEXEC);
        if (spool->fd < 0)
            return errno;
        unlink(name);
    }
    int error = file_write_all(spool->fd, buf_str(&spool->newest));
    if (!error)
        spool->file_end += spool->newest.len;
    spool->newest.len = 0;
    return error;
}

int spool_add(Spool *spool, Str data)
{
    if (spool_size(spool) + data.len > FS_MAX_READ_BYTES)
        return EFBIG;
    buf_add(&spool->newest, data);
    return spool->newest.len >= MAX_BYTES_IN_MEMORY ? spill(spool) : 0;
}

static int read_back(Spool *spool, Buf *into, size_t count)
{
    while (count > 0) {
        ssize_t got = pread(spool->fd, buf_reserve(into, count), count, (off_t)spool->file_start);
        if (got <= 0)
            return got < 0 ? errno : EIO;
        into->len += (size_t)got;
        spool->file_start += (size_t)got;
        count -= (size_t)got;
    }
    if (spool->file_start == spool->file_end)
        spool_close(spool);
    return 0;
}

int spool_take(Spool *spool, Str *chunk)
{
    int error = 0;
    size_t in_file = spool->file_end - spool->file_start;
    spool->lent.len = 0;
    if (in_file > 0) {
        error = read_back(spool, &spool->lent, MIN_OF(in_file, STREAM_CHUNK_BYTES));
    } else {
        Buf empty = spool->lent;
        spool->lent = spool->newest;
        spool->newest = empty;
    }
    *chunk = buf_str(&spool->lent);
    return error;
}

int spool_take_all(Spool *spool, Arena *arena, Str *text)
{
    Buf all = spool->newest;
    int error = 0;
    if (spool->fd >= 0 || arena != all.arena) {
        all = buf_new(arena);
        buf_reserve(&all, spool_size(spool));
        error = read_back(spool, &all, spool->file_end - spool->file_start);
        buf_add(&all, buf_str(&spool->newest));
    }
    spool->newest = buf_new(spool->newest.arena);
    *text = buf_str(&all);
    return error;
}
