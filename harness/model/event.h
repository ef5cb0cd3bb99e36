/* What a run tells those who show or store its results. Any thread may send an event. */
#ifndef HARNESS_MODEL_EVENT_H
#define HARNESS_MODEL_EVENT_H
#include "harness/model/result.h"

typedef enum {
    ON_RUN_STARTED,   /* tests, discovered, repeat, outcome */
    ON_TEST_FINISHED, /* test, result */
    ON_TESTS_ENDED,
    ON_RUN_FINISHED, /* outcome, own_outcome, diag */
    ON_MESSAGE,      /* text: whole lines, for standard error */
    /* These come from the watchdog, so a listener must not wait for anything. */
    ON_TEST_IS_SLOW, /* text: its name; seconds */
    ON_TICK,
    ON_SUSPENDING,
} RunEventKind;

/* Each kind's comment names the fields that it sets. */
typedef struct {
    RunEventKind kind;
    const Test *test;
    const Result *result;
    const RunOutcome *outcome;
    const RunOutcome *own_outcome; /* Without other shards' tests, so that the reports add up. */
    Diag *diag;
    Tests tests;
    size_t discovered;
    uint32_t repeat;
    Str text;
    double seconds;
} RunEvent;

typedef struct {
    bool (*on_event)(void *context, const RunEvent *event); /* False if it could not do its part. */
    void *context;
} Listener;
typedef VEC(Listener) Listeners;

/* Tells each listener in turn, and returns whether all did their part. */
static inline bool event_send(Listeners listeners, RunEvent event)
{
    bool ok = true;
    vec_each (listener, &listeners)
        ok &= listener->on_event(listener->context, &event);
    return ok;
}
#endif
