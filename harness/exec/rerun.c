#include "harness/exec/rerun.h"

void rerun_open(Rerun *rerun, Worker *worker, ExecOptions options, Scratch *scratch)
{
    *rerun = (Rerun){worker, options, scratch};
    trial_open(&rerun->trial, &worker->arena, scratch);
}

void rerun_close(Rerun *rerun)
{
    shell_result_release(&rerun->attempt.shell);
    arena_free(&rerun->round);
    trial_close(&rerun->trial);
}

static ResultCode run(Rerun *rerun, const Test *test, AttemptMode mode, Str trouble)
{
    shell_result_release(&rerun->attempt.shell);
    arena_reset(&rerun->round);
    clock_gettime(CLOCK_REALTIME, &rerun->started);
    if (trouble.len > 0)
        rerun->attempt = (Attempt){test, .code = CODE_UNRESOLVED, .reason = trouble};
    else if (attempt_prepare(&rerun->round, rerun->options, rerun->scratch, test, &rerun->attempt))
        attempt_execute(&rerun->round, rerun->worker, mode, &rerun->attempt);
    return rerun->attempt.code;
}

ResultCode rerun_in_trial(Rerun *rerun, const Test *test, AttemptMode mode)
{
    Str trouble = trial_test(&rerun->trial, test, &test);
    mode.observer = &rerun->trial.observer;
    return run(rerun, test, mode, trouble);
}

ResultCode rerun_plainly(Rerun *rerun, const Test *test)
{
    return run(rerun, test, (AttemptMode){0}, (Str){0});
}
