#include "harness/run/options.h"

#include "base/machine.h"

#include <unistd.h>

RunOptions run_options_default(void)
{
    return (RunOptions){
        .discover = {.timeout = NOT_GIVEN, .diagnostics = DIAGNOSE_NOTES},
        .display = {.results = SHOW_ALL, .explain = true, .fd = STDOUT_FILENO},
        .workers = machine_processors(),
        .repeat = 1,
        .slow_after = 10,
        .gtest_sharding = true,
        .record_times = true,
    };
}

double run_timeout(const RunOptions *options, const Test *test)
{
    return discover_timeout(&options->discover, test->config);
}

static bool is_listed(const StrMap *list, const Test *test)
{
    return strmap_find(list, test->name) || strmap_find(list, test->path);
}

bool run_expects_failure(const RunOptions *options, const Test *test, bool by_its_own_word)
{
    return (by_its_own_word || is_listed(&options->xfail, test)) &&
           !is_listed(&options->xfail_not, test);
}
