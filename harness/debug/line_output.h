/* What one RUN line printed, from the records of a run that kept its notes. */
#ifndef HARNESS_DEBUG_LINE_OUTPUT_H
#define HARNESS_DEBUG_LINE_OUTPUT_H
#include "harness/model/record.h"

typedef struct {
    Str out;         /* What its last FileCheck or diff read, or else what nothing read. */
    Str err;         /* Of its other commands. */
    bool is_checked; /* `out` is the input of a checker. */
} LineOutput;

LineOutput line_output(Arena *arena, const ShellResult *shell, const ShellLine *line);
#endif
