/* Has the program that wrote a test's checks write them again. Such a program edits the files
 * themselves, so what it wrote is moved into the trial, and the files are put back at once. */
#ifndef HARNESS_UPDATE_GENERATORS_H
#define HARNESS_UPDATE_GENERATORS_H
#include "harness/exec/rerun.h"
#include "harness/suite/lit_bridge.h"

typedef enum { GENERATOR_NONE, GENERATOR_RAN, GENERATOR_FAILED } GeneratorOutcome;

/* All of these are for the rerun's latest attempt, which has failed. */

/* Whether the suite or the test names a generator. */
bool generators_may_apply(Arena *arena, const Attempt *attempt);
/* The files that are watched for its changes: the test, and the sources of the failed command. */
StrList generators_files(Arena *arena, const Rerun *rerun);

/* Tries the generator that relit.yaml or the test's head names, and then the updaters of a lit
 * configuration. Adds to `remarks` what ran and what it said, or that a script is missing. */
GeneratorOutcome generators_run(Rerun *rerun, LitBridge *bridge, Buf *remarks);
#endif
