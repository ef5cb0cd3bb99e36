/* Mends checks that are given as text, for the tests of harness/update. */
#ifndef TESTS_UNIT_HARNESS_REPAIR_SUPPORT_H
#define TESTS_UNIT_HARNESS_REPAIR_SUPPORT_H
#include "harness/check/blanks.h"
#include "harness/update/repair.h"
#include "tests/unit/unit.h"

/* Checks that start with this count as a script's. */
#define GENERATED "; by a script\n"

static inline bool repair_with(const CheckOptions *options, Str checks, Str input, Repair *repair)
{
    Str folder = STR("/work/suite");
    RepairJob job = {check_parse(test_arena, (Source){STR("checks"), checks}, options),
                     blanks_rewrite(test_arena, input, options->strict_whitespace),
                     input,
                     {{&folder, 1}}};
    job.is_generated = str_starts_with(checks, STR(GENERATED));
    assert_int_equal(job.file->state, CHECK_FILE_OK);
    return repair_checks(test_arena, &job, repair);
}

/* The new check file, or "LINE: why not". */
static inline Str outcome_with(const CheckOptions *options, const char *checks, const char *input)
{
    Repair repair;
    if (repair_with(options, str_from(checks), str_from(input), &repair))
        return repair.text;
    return str_format(test_arena, "%zu: %s", repair.refused_line, repair.refusal.ptr);
}

static inline Str outcome(const char *checks, const char *input)
{
    return outcome_with(&(CheckOptions){0}, checks, input);
}
#endif
