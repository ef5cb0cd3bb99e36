/* What must be known of an attempt before its tools' output becomes an expectation. */
#ifndef HARNESS_GENERATE_TOOL_OUTPUT_H
#define HARNESS_GENERATE_TOOL_OUTPUT_H
#include "harness/exec/attempt.h"
#include "harness/generate/literal.h"

/* Why what `checker` read is not to be trusted; empty if it is. */
Str tool_output_objection(Arena *arena, const Attempt *attempt, const CommandRecord *checker);

/* The folders of this checkout and this run, and the prefixes that the test's RUN lines name. */
Escapes tool_output_escapes(Arena *arena, const Attempt *attempt);

/* The absolute path of the file that a call of FileCheck took its directives from. */
Str tool_output_check_path(Arena *arena, const Attempt *attempt, const CommandRecord *record);
/* Whether the command is a FileCheck that must pass, with the test itself as its check file. */
bool tool_output_checks_the_test(Arena *arena, const Attempt *attempt, const CommandRecord *record);
#endif
