#include "harness/run/pool.h"

#include "harness/cache/tracer.h"
#include "harness/run/formats.h"
#include "harness/warm/warm.h"

/* The second keeps a batch's --gtest_filter within the kernel's limit on one argument. */
enum { MAX_BATCH_CASES = 512, MAX_BATCH_NAME_BYTES = 100000 };

/* One shell test, or cases of one GoogleTest program. */
typedef struct {
    Tests tests;
    size_t name_bytes;
} Job;

/* A job whose group is full is put off, and the worker that next finishes one of the group's takes
 * it. So no worker ever waits. */
typedef struct {
    uint32_t running;
    VEC(const Job *) put_off;
    size_t resumed;
} GroupState;

typedef struct {
    Ledger *ledger;
    Arena arena;
    VEC(Job) jobs;
    Tests for_lit;
    bool has_lit_failed;
    pthread_mutex_t lock; /* Over `arena` and what follows. */
    size_t next;
    GroupState *groups;
    WarmCensus census;
} Pool;

typedef struct {
    size_t cases, open_job; /* The job's index plus one. */
} ProgramBatches;

static ProgramBatches *batches_of(Pool *pool, IdMap *programs, const Test *test)
{
    IdEntry *entry = idmap_insert(&pool->arena, programs, (uintptr_t)test->program, NULL);
    if (!entry->value)
        entry->value = NEW(&pool->arena, ProgramBatches);
    return entry->value;
}

static void add_case(Pool *pool, ProgramBatches *batches, Test *test, uint32_t workers)
{
    size_t share = pool->ledger->session->options->gtest_sharding
                       ? MIN_OF((batches->cases + workers - 1) / workers, MAX_BATCH_CASES)
                       : SIZE_MAX;
    Job *job = batches->open_job ? &pool->jobs.items[batches->open_job - 1] : NULL;
    if (!job || job->tests.len == share || job->name_bytes > MAX_BATCH_NAME_BYTES) {
        vec_push(&pool->arena, &pool->jobs, (Job){0});
        batches->open_job = pool->jobs.len;
        job = vec_last(&pool->jobs);
    }
    vec_push(&pool->arena, &job->tests, test);
    job->name_bytes += test->gtest_case.len + 1;
}

static void make_jobs(Pool *pool, Tests tests, uint32_t workers)
{
    IdMap programs = {0};
    vec_each (test, &tests)
        if ((*test)->program)
            batches_of(pool, &programs, *test)->cases++;
    vec_each (test, &tests)
        if ((*test)->program)
            add_case(pool, batches_of(pool, &programs, *test), *test, workers);
        else if ((*test)->config->format == FORMAT_PYTHON)
            vec_push(&pool->arena, &pool->for_lit, *test);
        else
            vec_push(&pool->arena, &pool->jobs, (Job){{test, 1}});
}

static const Job *take_while_locked(Pool *pool, const Job *finished)
{
    const ParallelGroup *group = finished ? finished->tests.items[0]->group : NULL;
    if (group) {
        GroupState *state = &pool->groups[group->index];
        if (state->resumed < state->put_off.len)
            return state->put_off.items[state->resumed++];
        state->running--;
    }
    while (pool->next < pool->jobs.len) {
        const Job *job = &pool->jobs.items[pool->next++];
        group = job->tests.items[0]->group;
        if (!group)
            return job;
        GroupState *state = &pool->groups[group->index];
        if (state->running < group->limit) {
            state->running++;
            return job;
        }
        vec_push(&pool->arena, &state->put_off, job);
    }
    return NULL;
}

static void run_jobs(Worker *worker, void *context)
{
    Pool *pool = context;
    worker->warm = warm_pool_open(&worker->kept, &pool->census, worker->processes);
    for (const Job *job = NULL; !crew_is_stopping(worker->crew); arena_reset(&worker->arena)) {
        pthread_mutex_lock(&pool->lock);
        job = take_while_locked(pool, job);
        pthread_mutex_unlock(&pool->lock);
        if (!job)
            break;
        if (job->tests.items[0]->program)
            gtest_format_run(pool->ledger, worker, job->tests);
        else
            shell_format_run(pool->ledger, worker, job->tests.items[0]);
    }
    warm_pool_close(worker->warm);
    worker->warm = NULL;
    tracer_close(worker->tracer);
    worker->tracer = NULL;
}

static void run_lit(Worker *worker, void *context)
{
    Pool *pool = context;
    pool->has_lit_failed = !python_format_run(pool->ledger, worker, pool->for_lit);
}

bool pool_run(Ledger *ledger, Tests tests, uint32_t workers)
{
    Session *session = ledger->session;
    Pool pool = {ledger, .lock = PTHREAD_MUTEX_INITIALIZER};
    pool.groups = NEW_ARRAY(&pool.arena, GroupState, session->catalog.groups.len);
    make_jobs(&pool, tests, workers);
    scratch_forget(&session->scratch);
    warm_census_open(&pool.census, workers);
    crew_run(&session->crew, (uint32_t)MIN_OF(workers, pool.jobs.len), run_jobs, &pool);
    warm_census_close(&pool.census);
    if (pool.for_lit.len > 0)
        crew_run(&session->crew, 1, run_lit, &pool);
    arena_free(&pool.arena);
    return !pool.has_lit_failed;
}
