#include "harness/model/result.h"

#include "base/path.h"
#include "harness/cause/output.h"

static const struct {
    const char *name, *label;
} codes[CODE_COUNT] = {
    [CODE_EXCLUDED] = {"EXCLUDED", "Excluded"},
    [CODE_SKIPPED] = {"SKIPPED", "Skipped"},
    [CODE_UNSUPPORTED] = {"UNSUPPORTED", "Unsupported"},
    [CODE_PASS] = {"PASS", "Passed"},
    [CODE_FLAKYPASS] = {"FLAKYPASS", "Passed With Retry"},
    [CODE_XFAIL] = {"XFAIL", "Expectedly Failed"},
    [CODE_UNRESOLVED] = {"UNRESOLVED", "Unresolved"},
    [CODE_TIMEOUT] = {"TIMEOUT", "Timed Out"},
    [CODE_FAIL] = {"FAIL", "Failed"},
    [CODE_XPASS] = {"XPASS", "Unexpectedly Passed"},
};

const char *code_name(ResultCode code)
{
    return codes[code].name;
}

const char *code_label(ResultCode code)
{
    return codes[code].label;
}

bool code_from_name(Str name, ResultCode *code)
{
    for (*code = 0; *code < CODE_COUNT; ++*code)
        if (str_is(name, codes[*code].name))
            return true;
    return false;
}

ResultCode code_when_expected_to_fail(ResultCode code)
{
    if (code == CODE_PASS)
        return CODE_XPASS;
    return code == CODE_FAIL ? CODE_XFAIL : code;
}

Result result_of(const Test *test, ResultCode code)
{
    return (Result){test->name, test->config->suite->name, test->path, test->file, code};
}

Cause result_find_cause(Arena *arena, const Result *result)
{
    const Explanation *why = result->explanation;
    if (why && why->cause.id)
        return why->cause;
    Arena scratch = {0};
    Str xpass = STR("passed, but is expected to fail");
    Cause cause = result->code == CODE_XPASS
                      ? cause_new(&scratch, xpass, xpass)
                      : cause_of_log(&scratch, result->log,
                                     (CauseNames){.test_file = path_name(result->file)});
    if (!cause.id)
        cause = cause_new(&scratch, why ? why->headline : str_from(code_label(result->code)),
                          result->name);
    cause.summary = str_copy(arena, cause.summary);
    arena_free(&scratch);
    return cause;
}

static int by_suite_and_path(const void *a, const void *b)
{
    const Result *first = *(Result *const *)a, *second = *(Result *const *)b;
    int order = str_compare(first->suite, second->suite);
    if (order == 0)
        order = str_compare(first->path, second->path);
    return order ? order : str_compare(first->file, second->file);
}

void results_sort(Results *results)
{
    vec_sort(results, by_suite_and_path);
}

size_t results_count_failures(Results results)
{
    size_t failures = 0;
    vec_each (result, &results)
        failures += code_is_failure((*result)->code);
    return failures;
}
