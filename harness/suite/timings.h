/* How long each test took last time, and whether it failed: for ordering tests and for
 * --filter-failed. A suite's file is in its execution root, and holds a version line, then
 * "SECONDS PATH" lines, or for a failure "-SECONDS/CAUSE PATH". */
#ifndef HARNESS_SUITE_TIMINGS_H
#define HARNESS_SUITE_TIMINGS_H
#include "base/diag.h"
#include "harness/model/test.h"

#define TIMINGS_FILE_NAME ".relit_test_times.txt"
#define LIT_TIMINGS_FILE_NAME ".lit_test_times.txt"

typedef struct {
    Str path;
    double seconds;
    bool failed;
    CauseId cause;
} Timing;
typedef VEC(Timing) Timings;

/* Reads a file of relit's or of lit's. On a damaged one, warns, returns false, and gives the lines
 * that came before the damage. */
bool timings_parse(Arena *arena, const Source *source, Timings *timings, Diag *diag);

/* Sets each test's previous time and failure. Where relit has no file yet, lit's serves. Returns
 * false, having warned, if a file was damaged. */
bool timings_load(Arena *arena, Catalog *catalog, Diag *diag);

/* Adds to the suite's file, keeping what other runs wrote meanwhile. Trouble is a warning. */
void timings_save(Arena *arena, const Suite *suite, Timings fresh, bool also_for_lit, Diag *diag);
#endif
