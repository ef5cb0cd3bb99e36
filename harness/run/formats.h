/* How each format of test is run. Each function records a result for every test that it gets to
 * decide, and none for one that the run's end cuts off. They use the worker's `arena`. */
#ifndef HARNESS_RUN_FORMATS_H
#define HARNESS_RUN_FORMATS_H
#include "harness/run/ledger.h"

void shell_format_run(Ledger *ledger, Worker *worker, const Test *test);
/* Cases of one program, in one process if all goes well. */
void gtest_format_run(Ledger *ledger, Worker *worker, Tests cases);
/* Hands all of them to lit, which has workers of its own. Returns false if lit itself failed. */
bool python_format_run(Ledger *ledger, Worker *worker, Tests tests);
#endif
