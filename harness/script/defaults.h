/* The substitutions that every test has: %s, %t and their kin. */
#ifndef HARNESS_SCRIPT_DEFAULTS_H
#define HARNESS_SCRIPT_DEFAULTS_H
#include "harness/model/test.h"

/* They are numbered in the order in which they apply. */
size_t defaults_count(void);
Str defaults_pattern(size_t index);
/* Marked for `quoting_resolve`. */
Str defaults_value(Arena *arena, size_t index, const Test *test, Str output_folder);
bool defaults_is_output_folder(size_t index);
#endif
