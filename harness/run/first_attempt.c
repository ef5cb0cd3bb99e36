#include "harness/run/first_attempt.h"

#include "base/file.h"
#include "harness/cache/visit.h"
#include "harness/warm/warm.h"

#include <errno.h>

/* `ptr` is NULL if no tool is to be kept warm. */
static Str warm_tools(const RunOptions *options, const Test *test)
{
    return options->no_warm ? (Str){0} : options->warm.ptr ? options->warm : test->config->warm;
}

/* Only a plain pass is taken on the word of warm tools. */
static bool needs_cold_run(Worker *worker, const Attempt *attempt, const WarmUse *warm)
{
    if (!warm->tools.ptr || attempt->code == CODE_SKIPPED ||
        (attempt->code == CODE_PASS && !attempt->expected_to_fail))
        return false;
    /* A server keeps its tool's file from being overwritten. */
    bool was_obstructed =
        str_contains(attempt_log(&worker->arena, attempt), str_from(file_error(ETXTBSY)));
    if (was_obstructed)
        warm_pool_empty(worker->warm);
    return was_obstructed || warm->forks > 0;
}

bool first_attempt_run(Session *session, Worker *worker, Attempt *attempt, Buf *remarks)
{
    Arena *arena = &worker->arena;
    WarmUse warm = {warm_tools(session->options, attempt->test), remarks};
    CacheVisit visit = {session->cache, worker, attempt, warm.tools.ptr != NULL, remarks};
    if (cache_look_up(&visit)) {
        attempt->code = CODE_PASS;
        attempt->reason = STR("Not run: it passed before, and nothing that it used has changed.\n");
        return true;
    }
    warm_pool_use(worker->warm, warm.tools.ptr ? &warm : NULL);
    attempt_execute(arena, session, worker,
                    (AttemptMode){.observer = cache_start_recording(&visit)}, attempt);
    warm_pool_use(worker->warm, NULL);
    bool doubts_tracing = cache_finish_recording(&visit);
    bool doubts_warmth = needs_cold_run(worker, attempt, &warm);
    if (!doubts_tracing && !doubts_warmth)
        return false;
    ResultCode first_code = attempt->code;
    attempt_execute(arena, session, worker, (AttemptMode){0}, attempt);
    if (attempt->code != first_code && attempt->code != CODE_SKIPPED)
        buf_printf(remarks, "note: with %s this was %s, so it was run again without %s\n",
                   doubts_warmth ? "warm tools" : "the cache's tracing", code_name(first_code),
                   doubts_warmth ? "them" : "it");
    return false;
}
