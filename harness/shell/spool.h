/* Bytes that wait for a builtin to read them. Past a few megabytes they wait in a nameless file.
 * A function that returns int gives 0 or an errno value. */
#ifndef HARNESS_SHELL_SPOOL_H
#define HARNESS_SHELL_SPOOL_H
#include "base/buf.h"

#include <sys/types.h>

typedef struct {
    Str folder; /* For the file. */
    Buf newest; /* Follows what is in the file. */
    Buf lent;   /* What the reader was last given. */
    int fd;
    size_t file_start, file_end; /* Of the unread part. */
} Spool;

Spool spool_new(Arena *arena, Str folder);
void spool_close(Spool *spool);

static inline size_t spool_size(const Spool *spool)
{
    return spool->file_end - spool->file_start + spool->newest.len;
}

/* EFBIG once more is waiting than a builtin may hold. */
int spool_add(Spool *spool, Str data);
/* The oldest bytes, valid until the next take. */
int spool_take(Spool *spool, Str *chunk);
/* The text is followed by a NUL, and is the caller's to change. */
int spool_take_all(Spool *spool, Arena *arena, Str *text);
#endif
