/* The environment that a test starts from. As in lit, it is built from nothing, so that a result
 * does not depend on who runs the test. */
#ifndef HARNESS_SUITE_ENVIRONMENT_H
#define HARNESS_SUITE_ENVIRONMENT_H
#include "harness/os/env.h"

/* The variables that name the temporary folder, separated by spaces. */
#define TEMPORARY_FOLDER_VARIABLES "TMPDIR TMP TEMP TEMPDIR"

/* `also` names more variables to pass on. */
Env environment_for_tests(Arena *arena, const Env *caller, StrList also);
#endif
