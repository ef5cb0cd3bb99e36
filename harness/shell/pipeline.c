#include "harness/shell/pipeline.h"

#include "harness/builtins/builtins.h"
#include "harness/shell/background.h"
#include "harness/shell/bash_plan.h"
#include "harness/shell/bash_state.h"
#include "harness/shell/early_end.h"

#include <signal.h>
#include <unistd.h>

/* Once a test has kept this much output, commands that pass keep little of theirs. */
enum { TEST_OUTPUT_BYTES = 4 << 20, SPARING_OUTPUT_BYTES = 512 };
enum { REDIRECTED_BYTES = 1025, LAST_READS = 16 };

typedef struct {
    Shell *shell;
    Arena *arena; /* Ends with the pipeline, unless its notes are kept. */
    Pump pump;
    Stage *stages;
    size_t count;   /* Of the stages that have a plan, even one that failed. */
    Stage *culprit; /* The one that ended the test. */
    EarlyEnds early_ends;
} Pipeline;

static void open_pipeline(Pipeline *p, Shell *shell, size_t length)
{
    Arena *arena = NEW(shell->arena, Arena);
    *p = (Pipeline){shell,
                    arena,
                    {arena, shell->job->worker, shell->job->cancel},
                    NEW_ARRAY(arena, Stage, length)};
    background_drain_with(shell, &p->pump);
}

/* Takes in the next stage, whose plan has just been tried. */
static bool add_stage(Pipeline *p, bool is_planned)
{
    Stage *stage = &p->stages[p->count++];
    stage_init(stage, p->shell, &p->pump);
    if (!is_planned)
        p->culprit = stage;
    else if (p->count > 1)
        stage_connect(stage - 1, stage);
    return is_planned;
}

/* To lit, a command is over when its pipes close, though only the last one's errors count. bash
 * waits only for the process, and a builtin for the end of its input. */
static bool is_over(const Pipeline *p, const Stage *stage)
{
    bool is_last = stage == &p->stages[p->count - 1];
    if (stage_is_running(stage))
        return false;
    if (p->shell->bash)
        return stage->pipe.reader != READER_BUILTIN || !channel_is_open(&stage->pipe);
    return !channel_is_open(&stage->pipe) && !(is_last && channel_is_open(&stage->log));
}

static void wait_for_first(Pipeline *p, size_t count)
{
    for (size_t i = 0; i < count; i++)
        while (!is_over(p, &p->stages[i]))
            if (pump_step(&p->pump, (struct pollfd){.fd = -1}))
                return;
}

/* Takes what is in the pipes that a process in the background still holds open. */
static void read_last_words(Pipeline *p)
{
    for (Stage *stage = p->stages; stage < p->stages + p->count; stage++)
        for (int reads = 0;
             reads < LAST_READS && (channel_is_open(&stage->log) || channel_is_open(&stage->pipe));
             reads++)
            if (!pump_step_at_once(&p->pump))
                return;
}

/* Under bash, a program gets SIGPIPE once the program that reads from it has ended. */
static void let_go_of_pipes(Pipeline *p)
{
    for (Stage *stage = p->stages; stage < p->stages + p->count; stage++)
        if (stage->pipe.reader == READER_PROCESS && !stage_is_inside_relit(stage))
            channel_let_go(&stage->pipe);
}

/* relit drains a pipe that has a builtin at one end. Had more been left unread than a pipe holds,
 * its writer would have got SIGPIPE under bash. */
static void note_broken_pipe(Stage *writer)
{
    CommandRecord *record = &writer->plan.record;
    if (writer->pipe.reader == READER_GONE && writer->pipe.capture.total > STREAM_CHUNK_BYTES) {
        record->exit_code = 0;
        record->signal = SIGPIPE;
    }
}

static void run_stages(Pipeline *p)
{
    if (p->shell->bash && !early_ends_open(p->shell, p->stages, p->count, &p->early_ends))
        return;
    for (size_t i = 0; i < p->count; i++)
        if (!stage_start(&p->stages[i], p->shell)) {
            p->culprit = &p->stages[i];
            return;
        }
    if (p->shell->bash)
        let_go_of_pipes(p);
    for (size_t i = 0; i < p->count && !p->pump.error; i++) {
        Stage *stage = &p->stages[i];
        /* So that it finds the files that they write. */
        if (stage_waits_for_turn(stage) && !stage->plan.streams_input)
            wait_for_first(p, i);
        if (!p->pump.error)
            stage_take_turn(stage, p->shell);
        if (shell_has_ended(p->shell)) {
            p->culprit = stage;
            return;
        }
    }
    wait_for_first(p, p->count);
    read_last_words(p);
}

static void explain_overflow(Pipeline *p, Stage *writer)
{
    Str name = writer->plan.record.args.items[0];
    p->culprit = writer;
    if (writer->pipe.capture.total > CHANNEL_MAX_UNREAD_BYTES)
        shell_give_up(
            p->shell,
            "'%.*s' was stopped after writing 1 GiB that nothing read. As in lit, a writer "
            "gets no SIGPIPE when its reader ends; give it an end, or run the pipeline "
            "with sh -c",
            STR_ARG(name));
    else
        shell_give_up(
            p->shell,
            "'%.*s' was stopped after writing 1 GiB, the most that can wait for a built-in "
            "command",
            STR_ARG(name));
}

static void explain_stop(Pipeline *p)
{
    for (size_t i = 0; i < p->count; i++)
        if (p->stages[i].pipe.overflowed) {
            explain_overflow(p, &p->stages[i]);
            return;
        }
    shell_give_up(p->shell, "cannot pass on a command's output: %s", file_error(p->pump.error));
}

static void note_holders(Pipeline *p)
{
    for (Stage *stage = p->stages; stage < p->stages + p->count; stage++) {
        LeakedProcesses *holders = &stage->plan.record.holders;
        int output = stage->relay ? stage->relay->in.fd : stage->pipe.watch.fd;
        if (stage_is_running(stage) || is_over(p, stage))
            continue;
        process_group_find_holders(p->pump.worker, p->shell->arena, output, holders);
        if (holders->len == 0)
            process_group_find_holders(p->pump.worker, p->shell->arena, stage->log.watch.fd,
                                       holders);
    }
}

static void close_stages(Pipeline *p)
{
    ShellResult *result = p->shell->result;
    if (cancel_is_raised(p->pump.cancel)) {
        note_holders(p);
        shell_cancel(p->shell);
        p->culprit = NULL;
    } else if (p->pump.error) {
        explain_stop(p);
    }
    if (shell_has_ended(p->shell))
        process_group_kill(p->pump.worker);
    early_ends_close(p->early_ends);
    for (size_t i = 0; i < p->count; i++) {
        Stage *stage = &p->stages[i];
        stage->plan.record.cancelled = result->outcome == SHELL_CANCELLED;
        if (p->shell->bash) {
            note_broken_pipe(stage);
            background_adopt(p->shell, &stage->pipe);
            background_adopt(p->shell, &stage->log);
        }
        stage_close(stage);
        plan_conclude(&stage->plan);
    }
    if (p->culprit)
        p->culprit->plan.record.status = result->status;
}

/* The stage whose status is the pipeline's. */
static const Stage *find_decisive(const Pipeline *p)
{
    if (p->culprit)
        return p->culprit;
    for (size_t i = p->count; p->shell->job->pipefail && i-- > 0;)
        if (p->stages[i].plan.record.status != 0)
            return &p->stages[i];
    return &p->stages[p->count - 1];
}

/* The test has already written the file, so the observer need not hear of this. */
static Str read_start_of(Arena *arena, Str path)
{
    struct stat info;
    int fd;
    if (file_stat(path, &info) != 0 || !S_ISREG(info.st_mode) ||
        fs_open(&(Fs){0}, path, FS_READ, &fd) != 0)
        return (Str){0};
    char start[REDIRECTED_BYTES];
    ssize_t got = read(fd, start, sizeof start);
    close(fd);
    return str_copy(arena, (Str){start, got > 0 ? (size_t)got : 0});
}

static void keep_output(Shell *shell, Stage *stage, bool failed)
{
    CommandRecord *record = &stage->plan.record;
    size_t limit = failed || shell->output_kept < TEST_OUTPUT_BYTES ? shell->output_limit
                                                                    : SPARING_OUTPUT_BYTES;
    record->out = capture_text(shell->arena, &stage->pipe.capture, limit);
    record->err = capture_text(shell->arena, &stage->log.capture, limit);
    if (failed && stage->relay)
        record->piped = capture_text(shell->arena, &stage->relay->copy, limit);
    shell->output_kept += record->out.len + record->err.len;
    for (int fd = STDOUT_FILENO; fd <= STDERR_FILENO && record->status != 0; fd++)
        if (record->files[fd].path.len > 0)
            record->redirected[fd] = read_start_of(shell->arena, record->files[fd].path);
}

/* Returns whether any is left. */
static bool sift_notes(CallNotes *notes, bool keeps_all)
{
    if (!keeps_all)
        *notes = (CallNotes){.split = notes->split};
    return notes->check || notes->diff || notes->split;
}

static int finish(Pipeline *p)
{
    Shell *shell = p->shell;
    ShellResult *result = shell->result;
    close_stages(p);
    const Stage *decisive = find_decisive(p);
    int status = decisive->plan.record.status;
    size_t start = result->commands.len;
    bool failed = status != 0 || shell_has_ended(shell), has_notes = false;
    for (size_t i = 0; i < p->count; i++) {
        CommandRecord *record = &p->stages[i].plan.record;
        record->pipeline_start = start;
        record->pipeline_length = p->count;
        keep_output(shell, &p->stages[i], failed);
        has_notes |= sift_notes(&record->notes, failed || shell->job->keep_notes);
        vec_push(shell->arena, &result->commands, *record);
    }
    shell->decisive = start + (size_t)(decisive - p->stages) + 1;
    if (has_notes)
        vec_push(shell->arena, &result->note_arenas, p->arena);
    else
        arena_free(p->arena);
    return status;
}

/* Such a command turns its input into a status, and keeps nothing of it. */
static bool only_checks(const Plan *plan)
{
    const Route *routes = plan->routes.of;
    return (plan->builtin == filecheck_run || plan->builtin == count_run) &&
           routes[STDOUT_FILENO].kind != ROUTE_FILE && routes[STDERR_FILENO].kind != ROUTE_FILE;
}

/* Tells the launcher of a program whose output has only been checked. On a line with other
 * pipelines, its status might decide what they leave behind. */
static void forget_traceless(const Pipeline *p, const ShellPipeline *pipeline)
{
    const Stage *stage = &p->stages[p->count - 1];
    while (stage > p->stages && only_checks(&stage->plan))
        stage--;
    if (str_eq(str_trim(p->shell->line->text), pipeline->written) &&
        stage_wrote_only_to_relit(stage, p->shell))
        process_group_forget_child(p->pump.worker, stage->watch.pid);
}

int pipeline_run(Shell *shell, const ShellPipeline *pipeline)
{
    Pipeline p;
    size_t length = pipeline->commands.len;
    bool is_planned = true;
    open_pipeline(&p, shell, length);
    if (shell->bash)
        bash_state_follow_folder(shell);
    do {
        Plan *plan = &p.stages[p.count].plan;
        const ShellCommand *command = &pipeline->commands.items[p.count];
        is_planned = add_stage(&p, shell->bash ? bash_plan_command(shell, pipeline, p.count, plan)
                                               : plan_command(shell, command, length == 1, plan));
    } while (is_planned && p.count < length);
    if (is_planned)
        run_stages(&p);
    forget_traceless(&p, pipeline);
    return finish(&p);
}

int pipeline_run_program(Shell *shell, StrList args)
{
    Pipeline p;
    open_pipeline(&p, shell, 1);
    if (add_stage(&p, plan_program(shell, args, &p.stages[0].plan)))
        run_stages(&p);
    return finish(&p);
}
