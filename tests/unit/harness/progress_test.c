#include "harness/report/progress.h"
#include "tests/unit/unit.h"

static Str bar(const Progress *progress, double now, size_t columns)
{
    Buf out = buf_new(test_arena);
    progress_add_bar(&out, progress, now, columns, false);
    return buf_str(&out);
}

static void the_estimate_goes_by_earlier_times_at_the_present_pace(void **state)
{
    Progress progress = {0};
    progress_expect(&progress, 30, 1);
    progress_expect(&progress, 5, 2);
    progress_count(&progress, 30, 60, true);
    assert_str(bar(&progress, 60, 51), "[=========   ]  75% 1/3, 1 failed, about 0:20 left");
}

static void the_bar_never_fills_its_line(void **state)
{
    Progress progress = {0};
    progress_expect(&progress, 0, 1000);
    progress_count(&progress, 0, 1, false);
    for (size_t columns = 1; columns < 120; columns++)
        assert_true(bar(&progress, 1, columns).len < columns);
}

int main(void)
{
    const struct CMUnitTest tests[] = {UNIT(the_estimate_goes_by_earlier_times_at_the_present_pace),
                                       UNIT(the_bar_never_fills_its_line)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
