#include "harness/exec/hook.h"

void hooks_run_attempt(AttemptHooks hooks, HookCall call)
{
    Arena *arena = &call.worker->arena;
    Attempt *attempt = call.attempt;
    void **states = NEW_ARRAY(arena, void *, hooks.len);
    for (size_t i = 0; i < hooks.len && !call.result->cached; i++)
        states[i] = hooks.items[i]->before(hooks.items[i], &call);
    if (!call.result->cached)
        attempt_execute(arena, call.worker, call.mode, attempt);
    const AttemptHook *doubter = NULL;
    for (size_t i = hooks.len; i-- > 0;)
        if (states[i] && hooks.items[i]->after(states[i], &call))
            doubter = hooks.items[i];
    if (!doubter)
        return;
    ResultCode first_code = attempt->code;
    attempt_execute(arena, call.worker, (AttemptMode){0}, attempt);
    if (attempt->code != first_code && attempt->code != CODE_SKIPPED)
        buf_printf(call.remarks, "note: with %s this was %s, so it was run again without %s\n",
                   doubter->name, code_name(first_code), doubter->pronoun);
}
