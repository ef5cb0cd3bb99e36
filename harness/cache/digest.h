/* XXH3-128, by which the cache tells whether two things are the same. */
#ifndef HARNESS_CACHE_DIGEST_H
#define HARNESS_CACHE_DIGEST_H
#include "base/bytes.h"

typedef struct {
    uint64_t low, high;
} Digest;

Digest digest_of(Str bytes);
/* Of an array of numbers or of digests. */
#define DIGEST_OF_ARRAY(array) digest_of((Str){(const char *)(array), sizeof(array)})
/* Of the two, in this order. */
Digest digest_join(Digest first, Digest second);

static inline bool digest_eq(Digest a, Digest b)
{
    return a.low == b.low && a.high == b.high;
}

void digest_add(Buf *out, Digest digest);
Digest digest_take(ByteCursor *cursor);
#endif
