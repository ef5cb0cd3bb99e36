#include "harness/shell/stage.h"

#include "harness/builtins/not.h"
#include "harness/os/machine_fault.h"
#include "harness/shell/bash_plan.h"
#include "harness/shell/system_diff.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

static void note_end(Stage *stage, Ending ending)
{
    stage->watch.fd = -1;
    stage->plan.record.exit_code = ending.code;
    stage->plan.record.signal = ending.signal;
    if (stage->source)
        channel_abandon(stage->source);
}

static Child child_of(const Stage *stage)
{
    return (Child){stage->watch.pid, stage->watch.fd};
}

static int reap(Watch *watch, int events)
{
    (void)events;
    Stage *stage = (Stage *)watch;
    stage->has_counts =
        stage->counters_fd >= 0 && inspect_read_counters(stage->counters_fd, &stage->written);
    note_end(stage, process_reap(child_of(stage)));
    return 0;
}

void stage_init(Stage *stage, const Shell *shell, Pump *pump)
{
    Str temporary = env_get(shell->job->env, STR("TMPDIR"));
    if (temporary.len == 0)
        temporary = STR(P_tmpdir);
    stage->watch = (Watch){.fd = -1, .ready = reap};
    stage->counters_fd = -1;
    channel_init(&stage->pipe, pump, shell->output_limit, temporary);
    channel_init(&stage->log, pump, shell->output_limit, temporary);
}

void stage_connect(Stage *writer, Stage *reader)
{
    const Route *routes = writer->plan.routes.of;
    if (routes[STDOUT_FILENO].kind != ROUTE_PIPE && routes[STDERR_FILENO].kind != ROUTE_PIPE)
        return;
    if (reader->plan.routes.of[STDIN_FILENO].kind != ROUTE_PIPE) {
        channel_abandon(&writer->pipe);
        return;
    }
    reader->source = &writer->pipe;
    writer->pipe.reader = stage_waits_for_turn(reader) ? READER_BUILTIN : READER_PROCESS;
}

/* NULL for a file. */
static Channel *channel_for(Stage *stage, int fd)
{
    RouteKind kind = stage->plan.routes.of[fd].kind;
    if (kind == ROUTE_FILE)
        return NULL;
    if (fd == STDIN_FILENO)
        return stage->source;
    return kind == ROUTE_PIPE ? &stage->pipe : &stage->log;
}

static int gather_descriptors(Stage *stage, const Shell *shell, int fds[3])
{
    for (int fd = 0; fd < 3; fd++) {
        Channel *channel = channel_for(stage, fd);
        int error = channel ? channel_open_pipe(channel) : 0;
        if (error)
            return error;
        if (channel)
            fds[fd] = fd == STDIN_FILENO ? channel->watch.fd : channel->write_fd;
        else if ((fds[fd] = stage->plan.routes.of[fd].fd) < 0)
            fds[fd] = process_group_empty_input(shell->job->worker);
    }
    return 0;
}

static void end_writing(Stage *stage)
{
    channel_end_writing(&stage->pipe);
    channel_end_writing(&stage->log);
    redirect_close(&stage->plan.routes);
}

static bool refuse_start(Shell *shell, const CommandRecord *record, int error)
{
    if (!fs_is_folder(&shell->fs, record->cwd))
        return shell_fail(shell, "Could not create process (%s): there is no folder '%.*s'",
                          record->program.ptr, STR_ARG(record->cwd));
    const char *hint = error == ENOEXEC ? "; a script needs a '#!' line"
                       : error == ENOENT
                           ? "; its interpreter is missing, or its '#!' line ends in CRLF"
                           : "";
    return shell_fail(shell, "Could not create process (%s) due to [Errno %d] %s%s",
                      record->program.ptr, error, file_error(error), hint);
}

static int spawn(const Stage *stage, const int fds[3], Child *child)
{
    const Plan *plan = &stage->plan;
    Pump *pump = stage->pipe.pump;
    const CommandRecord *record = &plan->record;
    SpawnRequest request = {record->program,
                            plan->follows_bash ? plan->start_args : record->args,
                            plan->follows_bash ? &plan->start_env : &record->env,
                            record->cwd,
                            {fds[0], fds[1], fds[2]},
                            &plan->settings,
                            pump->cancel,
                            .spelling = plan->start_path,
                            .starts_normally = stage->starts_normally};
    return record->program.len == 0 ? ENOENT
                                    : process_spawn(pump->worker, pump->arena, &request, child);
}

static bool start_program(Stage *stage, Shell *shell)
{
    Plan *plan = &stage->plan;
    const CommandRecord *record = &plan->record;
    Pump *pump = stage->pipe.pump;
    Child child = {0};
    int fds[3];
    redirect_make_blocking(&plan->routes);
    /* A filter such as grep would swallow the error that explains a failure. */
    if (stage->pipe.reader == READER_PROCESS && plan->routes.of[STDERR_FILENO].kind == ROUTE_PIPE)
        stage->relay = relay_open(&stage->pipe);
    int error = gather_descriptors(stage, shell, fds);
    if (error)
        return shell_give_up(shell, "cannot make a pipe: %s", file_error(error));
    error = spawn(stage, fds, &child);
    if (error && !machine_fault_is(error) && plan->follows_bash && !child.is_launched &&
        bash_plan_hand_over(shell, plan))
        error = spawn(stage, fds, &child);
    if (error) {
        plan->record.error = error;
        note_end(stage, (Ending){.code = STATUS_NOT_FOUND});
        if (machine_fault_is(error))
            return shell_give_up(shell, "cannot start '%.*s': %s", STR_ARG(record->program),
                                 file_error(error));
        return plan->wrappers.len > 0 || refuse_start(shell, record, error);
    }
    plan->record.was_launched = child.is_launched;
    if (child.is_launched)
        stage->counters_fd = inspect_open_counters(child.pid);
    stage->watch.fd = child.fd;
    stage->watch.pid = child.pid;
    pump_add(pump, &stage->watch);
    if (plan->wrappers.len == 0)
        end_writing(stage);
    return true;
}

bool stage_start(Stage *stage, Shell *shell)
{
    return stage_waits_for_turn(stage) || start_program(stage, shell);
}

static ChannelWriter writer_for(Stage *stage, int fd)
{
    Channel *channel = channel_for(stage, fd);
    return channel ? channel_writer(channel)
                   : channel_file_writer(stage->pipe.pump, &stage->plan.routes.of[fd].fd);
}

static Input *input_for(Stage *stage, FdInput *file, TextInput *nothing)
{
    return stage->source ? &stage->source->input : file->fd >= 0 ? &file->input : &nothing->input;
}

static void call_builtin(Stage *stage, Shell *shell)
{
    Plan *plan = &stage->plan;
    Pump *pump = stage->pipe.pump;
    TextInput nothing = input_from_text(STR(""));
    FdInput file = input_from_fd(pump->arena, plan->routes.of[STDIN_FILENO].fd, pump->cancel);
    ChannelWriter out = writer_for(stage, STDOUT_FILENO), err = writer_for(stage, STDERR_FILENO);
    Input *in = input_for(stage, &file, &nothing);
    Fs fs = shell->fs;
    fs.fault = &(int){0};
    Call call = {pump->arena, plan->record.args, &plan->record.env, &fs,
                 in,          &out.stream,       &err.stream,       pump->cancel};
    call.collects_check_input = shell->job->collects_check_input && !plan->record.negated;
    int code = plan->action ? plan->action(shell, &call) : call_run(&call, plan->builtin);
    call_note_faults(&call, &file);
    if (call.met_limit.len > 0)
        shell_give_up(shell, "the built-in '%.*s' %.*s", STR_ARG(call.args.items[0]),
                      STR_ARG(call.met_limit));
    plan->record.notes = call.notes;
    note_end(stage, (Ending){.code = code});
}

static void start_diff(Stage *stage, Shell *shell)
{
    Pump *pump = stage->pipe.pump;
    TextInput nothing = input_from_text(STR(""));
    FdInput file = input_from_fd(pump->arena, stage->plan.routes.of[STDIN_FILENO].fd, pump->cancel);
    int error =
        system_diff_read_sides(shell, &stage->plan, pump->arena, input_for(stage, &file, &nothing));
    if (error)
        shell_give_up(shell, "cannot pass on the input of diff: %s", file_error(error));
    else if (!shell_has_ended(shell))
        start_program(stage, shell);
}

/* What the `not` program would write can reach a CHECK line. */
static void speak_for_wrappers(Stage *stage)
{
    Pump *pump = stage->pipe.pump;
    while (stage_is_running(stage))
        if (pump_step(pump, (struct pollfd){.fd = -1}))
            return;
    const char *remark = plan_conclude(&stage->plan);
    if (!remark)
        return;
    ChannelWriter err = writer_for(stage, STDERR_FILENO);
    if (stage->plan.record.error)
        not_report_start_error(&err.stream, stage->plan.record.args.items[0],
                               stage->plan.record.error);
    else
        stream_printf(&err.stream, "error: %s\n", remark);
}

void stage_take_turn(Stage *stage, Shell *shell)
{
    if (stage->plan.diff_operands.len > 0)
        start_diff(stage, shell);
    if (stage_is_inside_relit(stage))
        call_builtin(stage, shell);
    else if (stage->plan.wrappers.len > 0)
        speak_for_wrappers(stage);
    end_writing(stage);
}

void stage_close(Stage *stage)
{
    if (stage_is_running(stage)) {
        stage->source = NULL;
        note_end(stage, process_abort(child_of(stage)));
    }
    if (stage->counters_fd >= 0)
        close(stage->counters_fd);
    relay_close(stage->relay);
    channel_close(&stage->pipe);
    channel_close(&stage->log);
    redirect_close(&stage->plan.routes);
}

bool stage_wrote_only_to_relit(const Stage *stage, const Shell *shell)
{
    Arena *arena = stage->pipe.pump->arena;
    return stage->has_counts && stage->written.for_disk == 0 &&
           stage->written.by_calls == stage->pipe.bytes_read + stage->log.bytes_read &&
           inspect_counts_writes_in(str_c(arena, shell->job->cwd)) &&
           inspect_counts_writes_in(str_c(arena, stage->plan.record.cwd));
}
