/* A hook has a part in the first attempt of each test with RUN lines: it may answer for it, watch
 * it, or change how its programs start. Retries and reruns are plain. */
#ifndef HARNESS_EXEC_HOOK_H
#define HARNESS_EXEC_HOOK_H
#include "harness/exec/attempt.h"

/* On the worker's thread. Its `arena` lasts until the test has its result. */
typedef struct {
    Worker *worker;
    Attempt *attempt; /* Prepared. */
    Result *result;
    Buf *remarks;
    AttemptMode mode;
    size_t tests_in_run; /* Without those that a hook has left out. */
} HookCall;

/* The first member of a hook's own state. The functions below `after` may be NULL. */
typedef struct AttemptHook AttemptHook;
struct AttemptHook {
    const char *name, *pronoun; /* "warm tools", "them" */
    /* Before any worker starts. Returns false to stay out of this run. */
    bool (*begin_run)(AttemptHook *hook, const Scratch *scratch, Tests chosen, uint32_t workers,
                      Diag *diag);
    /* Returns what to give `after`, or NULL to stay out of this attempt. To answer without a run,
     * it sets the attempt's code and the result's `cached`. */
    void *(*before)(AttemptHook *hook, HookCall *call);
    /* Returns true if the verdict may be the hook's doing, so that a plain run must replace it. */
    bool (*after)(void *state, HookCall *call);
    /* For a test of any format. */
    void (*on_result)(AttemptHook *hook, const Test *test, Result *result);
    /* On the worker's thread, as that ends. The next with its index is a new thread. */
    void (*leave_worker)(AttemptHook *hook, const Worker *worker);
    void (*end_run)(AttemptHook *hook, Diag *diag);
    /* After `begin_run`: has tests left out of the run, by setting `is_unaffected` in the results
     * that they then keep. There is one for each chosen test. */
    void (*narrow)(AttemptHook *hook, Scratch *scratch, Tests chosen, Result *results, Diag *diag);
    const char *flag; /* That asks for the narrowing. */
    /* Adds whole lines for the run's summary, just before `end_run`. May be NULL. */
    void (*add_summary)(AttemptHook *hook, Buf *out);
};
typedef VEC(AttemptHook *) AttemptHooks;

/* Decides the attempt's code. Hooks are asked in order, and told of the end in reverse. */
void hooks_run_attempt(AttemptHooks hooks, HookCall call);
#endif
