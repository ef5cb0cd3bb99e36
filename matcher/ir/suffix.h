/* The suffixes that a compiler adds to the names of its copies of a function. */
#ifndef MATCHER_IR_SUFFIX_H
#define MATCHER_IR_SUFFIX_H
#include "base/str.h"

/* The name without ".llvm.N", ".part.N" and, unless it is to be kept, ".__uniq.N". Profiles know
 * a callee by this name. */
Str suffix_trim(Str name, bool keep_unique);
#endif
