/* Gathers the results of a run as the workers deliver them, and shows each. */
#ifndef HARNESS_RUN_LEDGER_H
#define HARNESS_RUN_LEDGER_H
#include "harness/run/session.h"

typedef struct {
    Result result;
    uint32_t runs, failures; /* More than one under --repeat, where the first failure stands. */
} LedgerEntry;

typedef struct {
    Session *session;
    LedgerEntry *entries; /* By the test's index in the catalog. */
    atomic_uint failures;
    bool keeps_all_logs; /* A report wants those of the tests that passed, too. */
} Ledger;

/* Until they are recorded, the chosen tests count as skipped and the others as excluded. */
void ledger_open(Arena *arena, Ledger *ledger, Session *session, Tests chosen);

/* A result with the test's names, starting now. */
Result ledger_start(const Ledger *ledger, const Worker *worker, const Test *test);
/* Sets `seconds` to the time since the start. */
void ledger_stop_clock(const Ledger *ledger, Result *result);
/* Whether anything will read the log of a result with this code. */
bool ledger_wants_log(const Ledger *ledger, ResultCode code);

/* Copies what it keeps, except the explanation. Any worker may call this, but no two for one test.
 */
void ledger_record(Ledger *ledger, Worker *worker, const Test *test, Result result);

/* The results of `tests`, sorted. */
Results ledger_results(Arena *arena, Ledger *ledger, Tests tests);
void ledger_save_timings(Arena *arena, const Ledger *ledger, Diag *diag);
#endif
