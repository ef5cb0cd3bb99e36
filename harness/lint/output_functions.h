/* Finds the functions in a tool's output: LLVM IR, MLIR and their like, MIR, a disassembly, or
 * assembly. */
#ifndef HARNESS_LINT_OUTPUT_FUNCTIONS_H
#define HARNESS_LINT_OUTPUT_FUNCTIONS_H
#include "base/str.h"

/* All three point into the output. */
typedef struct {
    Str name;
    Str head; /* From the first line that names it to the one that opens it. */
    Str text; /* From there to its end, or to the next function. */
} OutputFunction;
typedef VEC(OutputFunction) OutputFunctions;

/* In their order in the output. */
OutputFunctions output_functions_find(Arena *arena, Str output);

bool output_function_is_name_char(char c);
#endif
