/* --watch: runs the tests, then reruns those that each change to a file concerns. */
#ifndef HARNESS_WATCH_WATCH_H
#define HARNESS_WATCH_WATCH_H
#include "harness/report/report.h"
#include "harness/run/select.h"
#include "harness/run/session.h"

typedef struct {
    const DiscoverOptions *discover;
    const SelectOptions *select;
    const ReportOptions *report;
    Display *display;
    /* Runs one round's tests, updating them if the user asked for that by a key. Returns the exit
     * status. */
    int (*run)(void *context, Session *session, Tests chosen, bool updates);
    void *context;
} WatchJob;

/* Goes on until a signal or a key ends it. Returns the exit status. */
int watch_run(const WatchJob *job);
#endif
