/* The lines that tell why a test's checks were not written or not updated. */
#ifndef HARNESS_GENERATE_REMARK_H
#define HARNESS_GENERATE_REMARK_H
#include "harness/exec/rerun.h"

/* Adds a line "file:line: reason", safe for a terminal, and returns false. The line may be 0. */
bool remark_add(Buf *remarks, Str path, size_t line, Str reason);
/* The same for the latest attempt, which neither passed nor failed. */
bool remark_add_code(Buf *remarks, const Rerun *rerun);
/* The number that a line of the file's `text` had before the trial's edits. `old_text` is the file
 * as it is, in case it has no draft. */
size_t remark_original_line(Rerun *rerun, Str path, Str old_text, Str text, size_t line);
/* The same for a line of the test that was last run. */
size_t remark_test_line(Rerun *rerun, size_t line);
#endif
