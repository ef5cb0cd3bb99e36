#include "harness/cache/digest.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

Digest digest_of(Str bytes)
{
    XXH128_hash_t hash = XXH3_128bits(bytes.len ? bytes.ptr : "", bytes.len);
    return (Digest){hash.low64, hash.high64};
}

Digest digest_join(Digest first, Digest second)
{
    const Digest both[] = {first, second};
    return DIGEST_OF_ARRAY(both);
}

void digest_add(Buf *out, Digest digest)
{
    bytes_add_u64(out, digest.low);
    bytes_add_u64(out, digest.high);
}

Digest digest_take(ByteCursor *cursor)
{
    uint64_t low = bytes_take_u64(cursor);
    return (Digest){low, bytes_take_u64(cursor)};
}
