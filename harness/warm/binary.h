/* What a program's file says about whether it can be kept warm. */
#ifndef HARNESS_WARM_BINARY_H
#define HARNESS_WARM_BINARY_H
#include "base/str.h"

/* Returns NULL and the path of the program's loader, or why it must start normally. */
const char *binary_examine(Arena *arena, Str path, Str *loader);
#endif
