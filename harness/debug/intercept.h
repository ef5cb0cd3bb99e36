/* Stops a test where one of its programs would start. relit puts a program of its own before that
 * one's name, which writes down how it was called and then waits. So any shell has set up the call
 * just as in a real run, and whatever the test has started in the background still runs. */
#ifndef HARNESS_DEBUG_INTERCEPT_H
#define HARNESS_DEBUG_INTERCEPT_H
#include "harness/exec/attempt.h"
#include "harness/run/session.h"

/* Under this name, relit is that program. */
#define INTERCEPT_NAME "relit-intercept"
int intercept_main(Arena *arena, Str own_path, StrList args);

typedef struct {
    StrList args; /* Empty if the line itself was replaced. */
    Env env;
    Str cwd;
    Str input; /* A file with its standard input. */
    mode_t umask;
} InterceptedCall;

/* Makes the program, and gives the word that starts it. */
bool intercept_prepare(Session *session, Str *word, Diag *diag);

/* Called on a worker, while the test waits. */
typedef void InterceptHandler(void *context, Worker *worker, const InterceptedCall *call);

/* Runs the attempt, one of whose lines has that word, and ends it once the handler returns.
 * Returns whether the test came that far. */
bool intercept_run(Arena *arena, Session *session, Attempt *attempt, InterceptHandler *handler,
                   void *context);
#endif
