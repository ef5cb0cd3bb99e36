#include "harness/shell/early_end.h"

#include "harness/builtins/builtins.h"

#include <errno.h>
#include <sys/timerfd.h>
#include <unistd.h>

/* What LLVM's `not FileCheck` takes to start and give up. */
enum { LIFE_NANOSECONDS = 5000000 };

typedef struct {
    Input input;
    bool was_read;
} TrialInput;

static int refuse_chunk(Input *input, Str *chunk)
{
    (void)chunk;
    ((TrialInput *)input)->was_read = true;
    return ENODATA;
}

static int refuse_rest(Input *input, Arena *arena, Str *text)
{
    (void)arena;
    return refuse_chunk(input, text);
}

static int discard(Stream *stream, Str data)
{
    (void)stream, (void)data;
    return 0;
}

/* Only a failure that is negated lets the writer's status decide. Neither builtin changes anything,
 * so it can be tried. */
static bool ends_early(const Shell *shell, const Stage *stage)
{
    const Plan *plan = &stage->plan;
    if (!stage->source || !plan->record.negated ||
        (plan->builtin != filecheck_run && plan->builtin != count_run))
        return false;
    Arena arena = {0};
    TrialInput in = {{refuse_chunk, refuse_rest}};
    Stream nowhere = {discard};
    Fs fs = shell->fs;
    fs.fault = &(int){0};
    plan->builtin(&(Call){&arena, plan->record.args, &plan->record.env, &fs, &in.input, &nowhere,
                          &nowhere, shell->job->cancel});
    arena_free(&arena);
    return !in.was_read;
}

/* A busy machine must not make a quick writer seem slow. */
static bool is_held_up(const Stage *stage)
{
    return stage_is_running(stage) && inspect_is_busy(stage->watch.pid) &&
           inspect_processor_seconds(stage->watch.pid) < LIFE_NANOSECONDS / 1e9;
}

static int close_pipe(Watch *timer, int events)
{
    (void)events;
    EarlyEnd *end = (EarlyEnd *)timer;
    uint64_t ticks;
    if (read(timer->fd, &ticks, sizeof ticks) < 0)
        return errno;
    for (const Stage *stage = end->first; stage < end->reader; stage++)
        if (is_held_up(stage))
            return 0;
    channel_let_go(end->reader->source);
    timer->paused = true;
    return 0;
}

bool early_ends_open(Shell *shell, Stage *stages, size_t count, EarlyEnds *ends)
{
    static const struct itimerspec ticks = {{0, LIFE_NANOSECONDS}, {0, LIFE_NANOSECONDS}};
    for (Stage *reader = stages; reader < stages + count; reader++) {
        bool is_early = ends_early(shell, reader);
        if (is_early || (reader->source && reader->plan.ignores_pipe))
            for (Stage *writer = stages; writer < reader; writer++)
                writer->starts_normally = true;
        if (!is_early)
            continue;
        int fd = timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC);
        if (fd < 0)
            return shell_give_up(shell, "cannot make a timer: %s", file_error(errno));
        timerfd_settime(fd, 0, &ticks, NULL);
        Pump *pump = reader->pipe.pump;
        EarlyEnd *end = NEW(pump->arena, EarlyEnd);
        *end = (EarlyEnd){{.fd = fd, .ready = close_pipe}, stages, reader};
        vec_push(pump->arena, ends, end);
        pump_add(pump, &end->timer);
        reader->source->is_left_unread = true;
    }
    return true;
}

void early_ends_close(EarlyEnds ends)
{
    vec_each (end, &ends)
        close((*end)->timer.fd);
}
