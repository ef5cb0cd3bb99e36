/* Reads the stack traces that LLVM's tools and the sanitizers print. */
#ifndef HARNESS_CAUSE_STACK_H
#define HARNESS_CAUSE_STACK_H
#include "base/str.h"

/* The innermost functions of the output's first trace, leaving out those that only report a crash.
 * A frame without a name gives its module and offset, and the list goes on a little to reach a
 * name. */
StrList stack_top_functions(Arena *arena, Str output);
bool stack_is_nameless(Str function);
/* Cuts off the frames that end the output, and returns how many they were. */
size_t stack_remove_final_frames(Str *output);
#endif
