/* What the tool read whose output a FileCheck call got. */
#ifndef HARNESS_LINT_TOOL_INPUT_H
#define HARNESS_LINT_TOOL_INPUT_H
#include "harness/lint/passed_checks.h"

/* The test, a part of it, or a text file of the suite, as named by the nearest command before the
 * call that names one. Its `ptr` is NULL if there is none. */
Str tool_input_find(const PassedChecks *checks, const PassedCheck *call);

/* Takes the next line of such a text that is no comment and no directive, without any directive at
 * its end. Returns false at the end of the text. */
bool tool_input_next_line(const PassedChecks *checks, Str *rest, Str *line);
#endif
