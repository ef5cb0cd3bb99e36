/* Shares the chosen tests among the workers. */
#ifndef HARNESS_RUN_POOL_H
#define HARNESS_RUN_POOL_H
#include "harness/run/ledger.h"

/* Runs each test once, starting them in order as far as their parallelism groups allow. Returns
 * false if lit, which runs the Python formats, failed. */
bool pool_run(Ledger *ledger, Tests tests, uint32_t workers);
#endif
