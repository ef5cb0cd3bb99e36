#include "harness/warm/warm.h"

#include "base/machine.h"
#include "harness/warm/pool.h"

#include <errno.h>
#include <unistd.h>

/* The servers may take about an eighth of the machine's memory, and the huge pages half of that. */
enum { SERVER_BYTES = 8 << 20, SERVERS_SHARE = 8, HUGE_PAGES_SHARE = 16, MAX_HUGE_BYTES = 1 << 30 };
enum { MIN_SERVERS_PER_WORKER = 4, MAX_SERVERS_PER_WORKER = 192, DESCRIPTORS_PER_SERVER = 4 };

typedef struct {
    AttemptHook hook;
    WarmOptions options;
    WarmRun run;
    WarmPool *pools[WORKER_POOL_MAX];
} WarmHook;

typedef struct {
    WarmRun *run;
    WarmPool *pool;
    WarmUse use;
} WarmAttempt;

Str warm_tools_of(const WarmOptions *options, const Test *test)
{
    return options->is_off ? (Str){0} : options->tools.ptr ? options->tools : test->config->warm;
}

/* A server needs one descriptor, and leaves the others of its share to the tests. */
static size_t count_servers_per_worker(uint64_t memory, uint32_t workers)
{
    uint64_t count = MIN_OF(memory / SERVERS_SHARE / SERVER_BYTES / MAX_OF(workers, 1),
                            (uint64_t)sysconf(_SC_OPEN_MAX) / DESCRIPTORS_PER_SERVER);
    return MAX_OF(MIN_OF(count, MAX_SERVERS_PER_WORKER), MIN_SERVERS_PER_WORKER);
}

static bool begin_run(AttemptHook *hook, const Scratch *scratch, Tests chosen, uint32_t workers,
                      Diag *diag)
{
    (void)scratch, (void)diag;
    WarmHook *warm = (WarmHook *)hook;
    WarmRun *run = &warm->run;
    bool is_wanted = false;
    vec_each (test, &chosen)
        is_wanted |= warm_tools_of(&warm->options, *test).ptr != NULL;
    if (!is_wanted)
        return false;
    uint64_t memory = machine_memory();
    run->servers_per_worker = count_servers_per_worker(memory, workers);
    tool_table_open(&run->tools);
    huge_pages_open(&run->huge_pages, MIN_OF(memory / HUGE_PAGES_SHARE, MAX_HUGE_BYTES));
    return true;
}

static void *before(AttemptHook *hook, HookCall *call)
{
    WarmHook *warm = (WarmHook *)hook;
    Worker *worker = call->worker;
    Str tools = warm_tools_of(&warm->options, call->attempt->test);
    if (!tools.ptr)
        return NULL;
    if (!warm->pools[worker->index])
        warm->pools[worker->index] = warm_pool_open(&worker->kept, &warm->run, worker->processes);
    WarmAttempt *state = NEW(&worker->arena, WarmAttempt);
    warm->run.tests = call->tests_in_run;
    warm->run.tests_begun++;
    *state = (WarmAttempt){&warm->run, warm->pools[worker->index], {tools, call->remarks}};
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
    if (attempt->shell.used_bash)
        tool_table_count_bash_test(&state->run->tools, attempt->shell.bash_reason);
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

static void add_summary(AttemptHook *hook, Buf *out)
{
    tool_table_add_summary(&((WarmHook *)hook)->run.tools, out);
}

static void end_run(AttemptHook *hook, Diag *diag)
{
    (void)diag;
    WarmRun *run = &((WarmHook *)hook)->run;
    huge_pages_close(&run->huge_pages);
    tool_table_close(&run->tools);
}

AttemptHook *warm_hook_new(Arena *arena, WarmOptions options)
{
    WarmHook *warm = NEW(arena, WarmHook);
    warm->hook = (AttemptHook){"warm tools", "them",  begin_run,
                               before,       after,   NULL,
                               leave_worker, end_run, .add_summary = add_summary};
    warm->options = options;
    return &warm->hook;
}
