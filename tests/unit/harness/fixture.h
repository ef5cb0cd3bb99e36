/* A suite in a scratch folder, and a worker to run it on. cmocka's assertions do not work on a
 * worker's thread, so a task only leaves what it found. */
#ifndef TESTS_UNIT_HARNESS_FIXTURE_H
#define TESTS_UNIT_HARNESS_FIXTURE_H
#include "harness/exec/hook.h"
#include "harness/run/session.h"
#include "tests/unit/unit.h"

/* Writes a file in the suite's folder, and returns its path. */
Str fixture_write(const char *name, const char *text);
/* Discovers the suite, and returns the status. `options` may be NULL. */
int fixture_open(DiscoverOptions *options);
const Test *fixture_test(const char *path);

/* Makes "t.test" from the text, and attempts it once under these hooks. Valid until the test ends.
 */
Attempt *fixture_attempt(const char *text, AttemptHooks hooks);
/* What the hooks left. */
extern Buf fixture_remarks;
extern Result fixture_result;

extern Session fixture_session;
int fixture_end_test(void **state);
#define WITH_FIXTURE(test) cmocka_unit_test_teardown(test, fixture_end_test)
#endif
