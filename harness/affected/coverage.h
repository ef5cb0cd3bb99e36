/* Learns which functions one worker's tests execute. All of the worker's processes set flags in
 * one shared file, so what a thread, a fork or a program that crashes has executed is there. */
#ifndef HARNESS_AFFECTED_COVERAGE_H
#define HARNESS_AFFECTED_COVERAGE_H
#include "harness/affected/programs.h"
#include "harness/affected/record.h"

/* Puts the library for LD_AUDIT in the folder. Returns why probes cannot work here; else empty. */
Str coverage_install(Arena *arena, Str folder, Str *library);

typedef struct Coverage Coverage;

/* These are for the worker's thread. The first returns 0 or an errno value. */
int coverage_open(Arena *arena, Programs *programs, Coverage **coverage);
/* After the worker's tracer is closed. */
void coverage_close(Coverage *coverage);

const TracerClient *coverage_client(const Coverage *coverage);

/* Call before the test's recording begins. */
void coverage_begin(Coverage *coverage, Store *store);
/* Call once it has stopped. Gives the files that the test only ever loaded with their probes. */
CodeUses coverage_end(Coverage *coverage, Arena *arena, Recording *recording);
#endif
