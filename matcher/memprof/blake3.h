/* Unkeyed BLAKE3, from which MemProf takes its stack and context ids. */
#ifndef MATCHER_MEMPROF_BLAKE3_H
#define MATCHER_MEMPROF_BLAKE3_H
#include "base/str.h"

/* The first eight bytes of the digest, little-endian. */
uint64_t blake3_u64(Str input);
#endif
