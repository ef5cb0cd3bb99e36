#include "matcher/ir/guid.h"

#include <endian.h>
#include <md5.h>

uint64_t guid_of(Str name)
{
    MD5_CTX context;
    uint8_t digest[MD5_DIGEST_LENGTH];
    MD5Init(&context);
    if (name.len > 0)
        MD5Update(&context, (const uint8_t *)name.ptr, name.len);
    MD5Final(digest, &context);
    uint64_t guid;
    memcpy(&guid, digest, sizeof guid);
    return le64toh(guid);
}
