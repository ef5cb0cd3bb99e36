#include "harness/run/job_queue.h"

static const Format *const formats[FORMAT_COUNT] = {[FORMAT_SHELL] = &shell_format,
                                                    [FORMAT_GOOGLETEST] = &googletest_format,
                                                    [FORMAT_PYTHON] = &python_format};

/* One batch of tests. */
typedef struct {
    Tests tests;
    const Format *format;
    const ParallelGroup *group;
} Job;

/* A job whose group is full is put off, and the worker that next finishes one of the group's takes
 * it. So no worker ever waits. */
typedef struct {
    uint32_t running;
    VEC(const Job *) put_off;
    size_t resumed;
} GroupState;

typedef struct {
    const FormatRun *run;
    Arena arena;
    VEC(Job) jobs;
    atomic_bool has_broken_down;
    pthread_mutex_t lock; /* Over `arena` and what follows. */
    size_t next;
    GroupState *groups;
} JobQueue;

/* The tests that may share a batch. */
typedef struct {
    Tests tests;
    size_t batched;
} Family;

static Family *family_of(Arena *arena, IdMap *families, const Test *test)
{
    IdEntry *entry =
        idmap_insert(arena, families, (uintptr_t)test->program + test->config->format, NULL);
    return entry->value = entry->value ? entry->value : NEW(arena, Family);
}

/* A batch takes its turn where its first test would. */
static void make_jobs(JobQueue *queue, Tests tests, bool with_own_workers)
{
    IdMap families = {0};
    vec_each (test, &tests) {
        Family *family = family_of(&queue->arena, &families, *test);
        vec_push(&queue->arena, &family->tests, *test);
    }
    vec_each (test, &tests) {
        const Format *format = formats[(*test)->config->format];
        Family *family = family_of(&queue->arena, &families, *test);
        Tests batch = {family->tests.items + family->batched, family->tests.len - family->batched};
        if (format->has_own_workers != with_own_workers || batch.len == 0 ||
            batch.items[0] != *test)
            continue;
        batch.len =
            format->batch_size ? format->batch_size(queue->run, batch, family->tests.len) : 1;
        family->batched += batch.len;
        vec_push(&queue->arena, &queue->jobs, (Job){batch, format, (*test)->group});
    }
}

static const Job *take_while_locked(JobQueue *queue, const Job *finished)
{
    const ParallelGroup *group = finished ? finished->group : NULL;
    if (group) {
        GroupState *state = &queue->groups[group->index];
        if (state->resumed < state->put_off.len)
            return state->put_off.items[state->resumed++];
        state->running--;
    }
    while (queue->next < queue->jobs.len) {
        const Job *job = &queue->jobs.items[queue->next++];
        group = job->group;
        if (!group)
            return job;
        GroupState *state = &queue->groups[group->index];
        if (state->running < group->limit) {
            state->running++;
            return job;
        }
        vec_push(&queue->arena, &state->put_off, job);
    }
    return NULL;
}

static void run_jobs(Worker *worker, void *context)
{
    JobQueue *queue = context;
    for (const Job *job = NULL; !worker_pool_is_stopping(worker->pool);
         arena_reset(&worker->arena)) {
        pthread_mutex_lock(&queue->lock);
        job = take_while_locked(queue, job);
        pthread_mutex_unlock(&queue->lock);
        if (!job)
            break;
        if (!job->format->run(queue->run, worker, job->tests))
            queue->has_broken_down = true;
    }
    vec_each (hook, &queue->run->hooks)
        if ((*hook)->leave_worker)
            (*hook)->leave_worker(*hook, worker);
}

static bool run_part(WorkerPool *pool, const FormatRun *run, Tests tests, bool with_own_workers)
{
    JobQueue queue = {run, .lock = PTHREAD_MUTEX_INITIALIZER};
    queue.groups = NEW_ARRAY(&queue.arena, GroupState, run->catalog->groups.len);
    make_jobs(&queue, tests, with_own_workers);
    worker_pool_run(pool, (uint32_t)MIN_OF(run->workers, queue.jobs.len), run_jobs, &queue);
    arena_free(&queue.arena);
    return !queue.has_broken_down;
}

bool job_queue_run(WorkerPool *pool, const FormatRun *run, Tests tests)
{
    scratch_forget(run->scratch);
    bool is_whole = run_part(pool, run, tests, false) && run_part(pool, run, tests, true);
    /* What appears from now on, such as a report, is not of the tests' making. */
    scratch_forget(run->scratch);
    return is_whole;
}
