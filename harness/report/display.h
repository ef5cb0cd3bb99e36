/* What a run shows while it goes on. Any thread may call these; a lock keeps their lines whole. */
#ifndef HARNESS_REPORT_DISPLAY_H
#define HARNESS_REPORT_DISPLAY_H
#include "harness/model/event.h"
#include "harness/report/progress.h"

#include <pthread.h>

typedef enum { SHOW_NONE, SHOW_FAILED, SHOW_ALL } ShowLevel;

typedef struct {
    ShowLevel results, logs;
    bool explain; /* A failure whose log is not shown gets its explanation. */
    bool colour, progress_bar;
    bool is_read_by_github; /* Which takes some lines for commands. */
    int fd;                 /* Standard output, unless a report takes that. */
    bool terse_summary, relative_paths, time_tests;
    bool listed[CODE_COUNT]; /* Codes whose tests the summary names, beside the failures. */
} DisplayOptions;

typedef struct {
    const DisplayOptions *options;
    pthread_mutex_t lock;
    Arena arena;
    Arena run_arena;
    IdMap explained; /* By cause, the path of the test that it was explained for. */
    bool has_run_tests;
    Progress progress;
    bool shows_bar, bar_is_drawn;
    int output_error; /* The first errno value from standard output. */
} Display;

Display display_new(const DisplayOptions *options);
void display_close(Display *display);

/* A Listener whose context is the Display. It prints the results and, at the end, the summary. */
bool display_on_event(void *context, const RunEvent *event);

/* Shows what --update did to a test. */
void display_update(Display *display, const Result *result);
/* Writes whole lines to standard output. */
void display_print(Display *display, Str text);
/* Writes whole lines to standard error. */
void display_message(Display *display, Str text);

/* Reports output that was lost, except to a reader that left, and then returns false. */
bool display_check_output(const Display *display, Diag *diag);
#endif
