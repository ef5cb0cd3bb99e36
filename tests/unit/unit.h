/* cmocka, with assertions on slices and a fresh arena for each test. */
#ifndef TESTS_UNIT_UNIT_H
#define TESTS_UNIT_UNIT_H
#include "base/diag.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

/* Freed after each test that is listed with UNIT. */
extern Arena *const test_arena;
int unit_end_test(void **state);
#define UNIT(test) cmocka_unit_test_teardown(test, unit_end_test)

#define assert_str(actual, expected) assert_string_equal(str_c(test_arena, (actual)), (expected))
#define assert_contains(actual, part) unit_assert_contains((actual), (part), __FILE__, __LINE__)
void unit_assert_contains(Str actual, const char *part, const char *file, int line);

/* A new empty folder, removed after the test. */
Str unit_scratch_folder(void);

/* A seeded generator for property tests: the next number below `bound`. */
uint64_t unit_random(uint64_t *seed, uint64_t bound);
#endif
