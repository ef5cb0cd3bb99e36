/* The 64-bit identifier by which LLVM's profiles name a function. */
#ifndef MATCHER_IR_GUID_H
#define MATCHER_IR_GUID_H
#include "base/str.h"

/* The first eight bytes of the name's MD5 digest, little-endian. */
uint64_t guid_of(Str name);
#endif
