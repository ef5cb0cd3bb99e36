/* The cause of a failure, going by what was printed. */
#ifndef HARNESS_CAUSE_OUTPUT_H
#define HARNESS_CAUSE_OUTPUT_H
#include "harness/cause/cause.h"

/* Names that do not tell one cause from another. Either may be empty. */
typedef struct {
    Str tool, test_file;
} CauseNames;

/* From one line that states a problem. Its place, folders and numbers do not count. */
Cause cause_of_message(Arena *arena, Str line, CauseNames names);
/* From a program's first error and the top of its stack trace. The id is 0 if it has neither. */
Cause cause_of_output(Arena *arena, Str output, CauseNames names);
/* From a test's whole log, in lit's layout or any other. The id is 0 if it shows none. */
Cause cause_of_log(Arena *arena, Str log, CauseNames names);
#endif
