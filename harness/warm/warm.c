#include "harness/warm/warm.h"

#include "harness/warm/pool.h"

#include <errno.h>

enum { SERVERS_PER_RUN = 128, MIN_SERVERS_PER_WORKER = 4, MAX_SERVERS_PER_WORKER = 48 };

typedef struct {
    AttemptHook hook;
    WarmOptions options;
    WarmToolTable table;
    WarmPool *pools[WORKER_POOL_MAX];
} WarmHook;

typedef struct {
    WarmPool *pool;
    WarmUse use;
} WarmAttempt;

Str warm_tools_of(const WarmOptions *options, const Test *test)
{
    return options->is_off ? (Str){0} : options->tools.ptr ? options->tools : test->config->warm;
}

static bool begin_run(AttemptHook *hook, const Scratch *scratch, Tests chosen, uint32_t workers,
                      Diag *diag)
{
    (void)scratch, (void)chosen, (void)diag;
    WarmHook *warm = (WarmHook *)hook;
    size_t share = MIN_OF(SERVERS_PER_RUN / MAX_OF(workers, 1), MAX_SERVERS_PER_WORKER);
    warm->table = (WarmToolTable){.servers_per_worker = MAX_OF(share, MIN_SERVERS_PER_WORKER),
                                  .lock = PTHREAD_MUTEX_INITIALIZER};
    return !warm->options.is_off;
}

static void *before(AttemptHook *hook, HookCall *call)
{
    WarmHook *warm = (WarmHook *)hook;
    Worker *worker = call->worker;
    Str tools = warm_tools_of(&warm->options, call->attempt->test);
    if (!tools.ptr)
        return NULL;
    if (!warm->pools[worker->index])
        warm->pools[worker->index] = warm_pool_open(&worker->kept, &warm->table, worker->processes);
    WarmAttempt *state = NEW(&worker->arena, WarmAttempt);
    *state = (WarmAttempt){warm->pools[worker->index], {tools, call->remarks}};
    warm_pool_use(state->pool, &state->use);
    return state;
}

/* A server keeps its tool's file from being overwritten. Of a command other than a fork or
 * FileCheck, all that is known is whether something went wrong. */
static bool may_have_met_busy_file(const ShellResult *shell)
{
    vec_each (record, &shell->commands)
        if (record->error == ETXTBSY ||
            (!record->was_launched && !record->notes.check && !record->notes.diff &&
             (record->exit_code != 0 || record->err.len > 0)))
            return true;
    return false;
}

/* Only a plain pass is taken on the word of warm tools. */
static bool after(void *context, HookCall *call)
{
    WarmAttempt *state = context;
    const Attempt *attempt = call->attempt;
    warm_pool_use(state->pool, NULL);
    if (attempt->code == CODE_SKIPPED || (attempt->code == CODE_PASS && !attempt->expected_to_fail))
        return false;
    return (may_have_met_busy_file(&attempt->shell) && warm_pool_empty(state->pool)) ||
           state->use.forks > 0;
}

static void leave_worker(AttemptHook *hook, const Worker *worker)
{
    WarmPool **pool = &((WarmHook *)hook)->pools[worker->index];
    if (*pool)
        warm_pool_close(*pool);
    *pool = NULL;
}

static void end_run(AttemptHook *hook, Diag *diag)
{
    (void)diag;
    arena_free(&((WarmHook *)hook)->table.arena);
}

AttemptHook *warm_hook_new(Arena *arena, WarmOptions options)
{
    WarmHook *warm = NEW(arena, WarmHook);
    warm->hook =
        (AttemptHook){"warm tools", "them", begin_run, before, after, NULL, leave_worker, end_run};
    warm->options = options;
    return &warm->hook;
}
