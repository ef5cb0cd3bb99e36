#include "harness/shell/shell.h"

#include "base/path.h"
#include "harness/script/bash_subset.h"
#include "harness/shell/background.h"
#include "harness/shell/bash.h"
#include "harness/shell/bash_state.h"
#include "harness/shell/pipeline.h"

enum { USUAL_OUTPUT_BYTES = 512 << 10 };

static Shell new_shell(Arena *arena, const ShellJob *job, ShellResult *result)
{
    *result = (ShellResult){.lines = job->lines};
    return (Shell){arena,
                   job,
                   result,
                   .fs = {job->cwd, job->observer, job->cancel},
                   .env = *job->env,
                   .output_limit = USUAL_OUTPUT_BYTES};
}

static void conclude(Shell *shell, int status)
{
    ShellResult *result = shell->result;
    if (!shell_has_ended(shell) && status != 0) {
        result->outcome = SHELL_FAILED;
        result->status = status;
    }
    if (shell_has_ended(shell)) {
        result->line = shell->line;
        result->decisive = shell->decisive ? &result->commands.items[shell->decisive - 1] : NULL;
    }
    result->leaked = process_group_sweep(shell->job->worker, shell->arena);
}

static bool parse_line(Shell *shell, const ShellLine *line, ShellPipelines *pipelines)
{
    ShellSyntaxError error;
    if (shell_parse(shell->arena, line->text, pipelines, &error))
        return true;
    Str command = str_trim_left(line->text);
    shell->line = line;
    return shell_give_up(shell, "shell parser error on %s: %.*s\ncolumn %td: %s",
                         shell_line_label(shell->arena, line).ptr, STR_ARG(command),
                         error.at.ptr - command.ptr + 1, error.message);
}

static int run_line(Shell *shell, ShellPipelines pipelines)
{
    int status = 0;
    vec_each (pipeline, &pipelines)
        if (pipeline->join == JOIN_BACKGROUND) {
            shell->decisive = 0;
            return shell_give_up(shell, "unsupported shell operator: '&'; use sh -c, or bash as "
                                        "the suite's shell");
        }
    vec_each (pipeline, &pipelines) {
        bool is_wanted =
            pipeline->join == JOIN_ALWAYS || (pipeline->join == JOIN_AND) == (status == 0);
        if (is_wanted && !shell_has_ended(shell))
            status = pipeline_run(shell, pipeline);
    }
    return status;
}

static int run_lines(Shell *shell, const ShellPipelines *parsed)
{
    ShellLines lines = shell->job->lines;
    int status = 0;
    for (size_t i = 0; i < lines.len && status == 0 && !shell_has_ended(shell); i++) {
        shell->line = &lines.items[i];
        shell->result->lines_reached++;
        status = run_line(shell, parsed[i]);
    }
    return status;
}

/* Nothing runs unless every line can be parsed. */
static int run_as_lit(Shell *shell, ShellPipelines *parsed)
{
    ShellLines lines = shell->job->lines;
    for (size_t i = 0; i < lines.len; i++)
        if (!parse_line(shell, &lines.items[i], &parsed[i]))
            return 1;
    return run_lines(shell, parsed);
}

/* To bash a missing command is a failure like any other, but it deserves to be named. */
static void name_missing_command(Shell *shell)
{
    ShellResult *result = shell->result;
    vec_each (record, &result->commands)
        if (record->not_found &&
            record->pipeline_start == vec_last(&result->commands)->pipeline_start)
            result->message = str_format(shell->arena, "'%.*s': command not found",
                                         STR_ARG(record->args.items[0]));
}

static int run_as_bash(Shell *shell, ShellPipelines *parsed)
{
    const ShellJob *job = shell->job;
    shell->result->bash_reason = bash_subset_parse(shell->arena, job->lines, job->env, parsed);
    if (shell->result->bash_reason.len > 0)
        return bash_run(shell);
    int status = bash_state_open(shell) ? run_lines(shell, parsed) : 1;
    if (status != 0 && !shell_has_ended(shell))
        name_missing_command(shell);
    background_finish(shell);
    bash_state_close(shell);
    return status;
}

void shell_run(Arena *arena, const ShellJob *job, ShellResult *result)
{
    Shell shell = new_shell(arena, job, result);
    ShellPipelines *parsed = NEW_ARRAY(arena, ShellPipelines, job->lines.len);
    conclude(&shell,
             job->bash_script.len > 0 ? run_as_bash(&shell, parsed) : run_as_lit(&shell, parsed));
}

bool shell_run_program(Arena *arena, Worker *worker, ProgramJob job, ShellResult *result)
{
    ShellJob setting = {.cwd = job.cwd.len > 0 ? job.cwd : path_current(arena),
                        .env = job.env,
                        .cancel = &worker->cancel,
                        .worker = worker->processes};
    Shell shell = new_shell(arena, &setting, result);
    if (job.max_output > 0)
        shell.output_limit = job.max_output;
    worker_start_clock(worker, job.name, job.timeout);
    conclude(&shell, pipeline_run_program(&shell, job.args));
    return worker_stop_clock(worker);
}

void shell_result_release(ShellResult *result)
{
    vec_each (record, &result->commands)
        record->notes = (CallNotes){0};
    vec_each (arena, &result->note_arenas)
        arena_free(*arena);
    result->note_arenas.len = 0;
}

Str shell_line_label(Arena *arena, const ShellLine *line)
{
    return line->is_preamble ? STR("preamble command line")
                             : str_format(arena, "RUN: at line %zu", line->line);
}
