/* Has lit run the tests whose format is a Python class, and joins their results to relit's. */
#include "harness/formats/format.h"

#include "base/text.h"
#include "harness/suite/environment.h"

#include <math.h>

static Buf request_for(Arena *arena, const FormatRun *run, Tests tests)
{
    static const char *const expectations[] = {
        [EXPECT_AS_WRITTEN] = "own", [EXPECT_FAILURE] = "fail", [EXPECT_SUCCESS] = "pass"};
    Buf request = buf_new(arena);
    vec_each (test, &tests) {
        bridge_ask_test(&request, *test);
        bridge_ask(&request, "root", (*test)->config->suite->state_root);
        bridge_ask(&request, "timeout", str_format(arena, "%.0f", ceil((*test)->config->timeout)));
        bridge_ask(&request, "expect", str_from(expectations[(*test)->expectation]));
    }
    for (Str names = STR(TEMPORARY_FOLDER_VARIABLES); names.len > 0;) {
        Str name = str_take_until(&names, ' '), value = env_get(&tests.items[0]->config->env, name);
        if (value.ptr)
            bridge_ask(&request, "variable",
                       str_format(arena, "%.*s=%.*s", STR_ARG(name), STR_ARG(value)));
    }
    bridge_ask(&request, "workers", str_format(arena, "%u", run->workers));
    if (run->exec.exclude_xfail)
        bridge_ask(&request, "exclude-xfail", STR("1"));
    if (run->exec.no_execute)
        bridge_ask(&request, "no-execute", STR("1"));
    return request;
}

/* A code that the suite defined counts as PASS or FAIL. */
static void read_code(Arena *arena, Str *reply, Result *result)
{
    Str name = bridge_take(reply);
    bool is_failure = str_is(bridge_take(reply), "1");
    if (code_from_name(name, &result->code))
        return;
    result->code = is_failure ? CODE_FAIL : CODE_PASS;
    result->remarks = str_format(arena, "the suite's own result code: %.*s\n",
                                 STR_ARG(text_visible(arena, name)));
}

typedef struct {
    const FormatRun *run;
    Worker *worker;
    Tests tests;
    size_t recorded;
} Batch;

/* Returns false if the reply does not hold all of the next result yet. */
static bool record_next(Batch *batch, Str *reply)
{
    uint32_t number;
    if (!str_to_u32(bridge_take(reply), &number) || number >= batch->tests.len)
        return false;
    Result result = format_start_result(batch->worker, batch->tests.items[number]);
    read_code(&batch->worker->arena, reply, &result);
    str_to_double(bridge_take(reply), &result.seconds);
    result.started = MAX_OF(result.started - result.seconds, 0);
    result.log = bridge_take(reply);
    result.metrics = bridge_take(reply);
    if (!str_consume(reply, (Str){"end", sizeof "end"}))
        return false;
    batch->run->record(batch->run->sink, batch->worker, batch->tests.items[number], result);
    batch->recorded++;
    return true;
}

static size_t record_results(void *batch, Str reply)
{
    size_t done = 0;
    for (Str rest = reply; record_next(batch, &rest);)
        done = reply.len - rest.len;
    return done;
}

static bool run_by_lit(const FormatRun *run, Worker *worker, Tests tests)
{
    Arena *arena = &worker->arena;
    Diag diag = diag_new(arena);
    if (run->bridge->options->diagnostics >= DIAGNOSE_NOTES)
        event_send(
            run->listeners,
            (RunEvent){ON_MESSAGE,
                       .text = str_format(
                           arena, "note: lit runs %zu test%s whose format is defined in Python\n",
                           tests.len, tests.len == 1 ? "" : "s")});
    Buf request = request_for(arena, run, tests);
    Batch batch = {run, worker, tests};
    bool ok = bridge_call(&(BridgeCall){run->bridge, arena, worker, &diag}, "run", &request,
                          record_results, &batch);
    size_t recorded = batch.recorded;
    bool is_whole = worker_pool_is_stopping(worker->pool) || (ok && recorded == tests.len);
    if (ok && !is_whole)
        diag_fail(&diag, "lit ended without a result for %zu of its tests", tests.len - recorded);
    event_send(run->listeners, (RunEvent){ON_MESSAGE, .text = buf_str(&diag.text)});
    return is_whole;
}

static size_t take_all(const FormatRun *run, Tests rest, size_t total)
{
    (void)run, (void)total;
    return rest.len;
}

const Format python_format = {take_all, run_by_lit, .has_own_workers = true};
