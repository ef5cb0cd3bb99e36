#include "harness/run/select.h"

#include "harness/script/requirement.h"
#include "harness/script/script.h"

#include <unistd.h>

static bool keep_by_pattern(Arena *arena, Str pattern, PyRegexOutcome wanted, Tests *tests,
                            Diag *diag)
{
    PyRegex regex = pyregex_compile(arena, pattern, PYREGEX_IGNORE_CASE);
    if (!regex.code)
        return diag_fail(diag, "the filter '%.*s' cannot be used: %.*s", STR_ARG(pattern),
                         STR_ARG(regex.problem));
    size_t kept = 0;
    PyRegexOutcome outcome = PYREGEX_MISS;
    for (size_t i = 0; i < tests->len && outcome != PYREGEX_GAVE_UP; i++) {
        outcome = pyregex_search(&regex, tests->items[i]->name);
        if (outcome == wanted)
            tests->items[kept++] = tests->items[i];
    }
    tests->len = kept;
    pyregex_free(&regex);
    return outcome != PYREGEX_GAVE_UP ||
           diag_fail(diag, "the filter '%.*s' takes too long to match", STR_ARG(pattern));
}

bool select_by_name(Arena *arena, const SelectOptions *options, Tests *tests, Diag *diag)
{
    return (!options->filter.ptr ||
            keep_by_pattern(arena, options->filter, PYREGEX_MATCH, tests, diag)) &&
           (!options->filter_out.ptr ||
            keep_by_pattern(arena, options->filter_out, PYREGEX_MISS, tests, diag));
}

/* A test that cannot be read is kept, to be reported as UNRESOLVED. */
static bool fits_filter(Arena *arena, const RequirementFilter *filter, const Test *test)
{
    Source source;
    Script script = {0};
    Diag ignored = diag_new(arena);
    if (!test->program && !(test_read(arena, test, &source, &ignored) &&
                            script_parse(arena, &source, &script, &ignored)))
        return true;
    StrList expressions = {0};
    vec_each (condition, &script.requires)
        vec_push(arena, &expressions, condition->text);
    return requirement_filter_matches(arena, filter, expressions);
}

bool select_by_requirements(Arena *arena, const SelectOptions *options, Tests *tests, Diag *diag)
{
    RequirementFilter filter;
    if (!options->filter_requires.ptr)
        return true;
    if (!requirement_filter_parse(arena, options->filter_requires, &filter, diag))
        return false;
    size_t kept = 0;
    vec_each (test, tests) {
        Arena scratch = {0};
        if (fits_filter(&scratch, &filter, *test))
            tests->items[kept++] = *test;
        arena_free(&scratch);
    }
    tests->len = kept;
    return true;
}

bool select_failed(Tests *tests)
{
    bool any_has_run = false;
    vec_each (test, tests)
        any_has_run |= (*test)->previously_failed || (*test)->previous_seconds > 0;
    if (!any_has_run)
        return false;
    size_t kept = 0;
    vec_each (test, tests)
        if ((*test)->previously_failed)
            tests->items[kept++] = *test;
    tests->len = kept;
    return true;
}

static bool has_cause(const Test *test, Str cause)
{
    CauseId id;
    return cause_parse_id(cause, &id) && test->previous_cause == id;
}

bool select_by_cause(StrList causes, Tests *tests, Diag *diag)
{
    vec_each (cause, &causes) {
        bool is_known = false;
        vec_each (test, tests)
            is_known |= has_cause(*test, *cause);
        if (!is_known)
            return diag_fail(diag, "none of these tests had the cause '%.*s' when it last ran",
                             STR_ARG(*cause));
    }
    size_t kept = 0;
    vec_each (test, tests) {
        bool is_wanted = false;
        vec_each (cause, &causes)
            is_wanted |= has_cause(*test, *cause);
        if (is_wanted)
            tests->items[kept++] = *test;
    }
    tests->len = kept;
    return true;
}

static int by_name(const void *a, const void *b)
{
    const Test *first = *(Test *const *)a, *second = *(Test *const *)b;
    int order = str_compare(first->name, second->name);
    return order ? order : str_compare(first->file, second->file);
}

static int failed_then_slow(const void *a, const void *b)
{
    const Test *first = *(Test *const *)a, *second = *(Test *const *)b;
    if (first->previously_failed != second->previously_failed)
        return first->previously_failed ? -1 : 1;
    int order = ORDER_OF(second->previous_seconds, first->previous_seconds);
    return order ? order : by_name(a, b);
}

static void shuffle(Tests *tests)
{
    unsigned short state[3] = {0};
    getentropy(state, sizeof state);
    for (size_t left = tests->len; left > 1; left--) {
        size_t chosen = (size_t)nrand48(state) % left;
        Test *last = tests->items[left - 1];
        tests->items[left - 1] = tests->items[chosen];
        tests->items[chosen] = last;
    }
}

void select_order(Tests *tests, TestOrder order)
{
    if (order == ORDER_RANDOM)
        shuffle(tests);
    else
        vec_sort(tests, order == ORDER_LEXICAL ? by_name : failed_then_slow);
}
