/* POSIX bracket expressions, such as [^[:alpha:]_-], over bytes in the C locale. */
#ifndef HARNESS_REGEX_BRACKET_H
#define HARNESS_REGEX_BRACKET_H
#include "harness/regex/byteset.h"

/* `rest` starts after the "[" and is moved past the "]". Returns NULL, or what is wrong. */
const char *bracket_parse(Str *rest, bool ignore_case, ByteSet *set);
#endif
