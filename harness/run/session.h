/* One use of relit on a set of paths: discovery, a run, and its reports. */
#ifndef HARNESS_RUN_SESSION_H
#define HARNESS_RUN_SESSION_H
#include "harness/cache/cache.h"
#include "harness/run/crew.h"
#include "harness/run/options.h"
#include "harness/run/scratch.h"
#include "harness/suite/mentions.h"

enum { EXIT_TESTS_FAILED = 1, EXIT_TROUBLE = 2, EXIT_SIGNAL_BASE = 128 };

typedef struct {
    const RunOptions *options;
    Arena arena;
    Display display;
    Crew crew;
    Scratch scratch;
    Catalog catalog;
    Cache *cache; /* NULL until a test wants it. */
    Mentions mentions;
    double started; /* Of the run, by `crew_now`. */
} Session;

/* Discovers the tests and prints any problem. Returns 0, or the status to exit with. Call
 * `session_close` either way; until then, interrupts are held and noted in `crew.signal`. */
int session_open(Session *session, const RunOptions *options);
void session_close(Session *session);

/* Applies the options' filters to `candidates`, runs what is left, prints the summary, writes the
 * reports and returns the exit status. The catalog's other tests count as excluded. */
int session_run(Session *session, Tests candidates);
#endif
