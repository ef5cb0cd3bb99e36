/* Some patterns with back-references take long by their nature. This cancels the search, so a
 * timeout of the fuzzer means that a cancellation went unheeded. */
#ifndef TESTS_FUZZ_HARNESS_PATIENCE_H
#define TESTS_FUZZ_HARNESS_PATIENCE_H
#include "base/cancel.h"

#include <signal.h>
#include <sys/time.h>

static Cancel patience;

static void lose_patience(int signal_number)
{
    atomic_store(&patience.raised, true);
}

/* Is raised after a fifth of a second of processor time. */
static const Cancel *patience_begin(void)
{
    sigaction(SIGVTALRM, &(struct sigaction){.sa_handler = lose_patience, .sa_flags = SA_RESTART},
              NULL);
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){.it_value.tv_usec = 200000}, NULL);
    atomic_store(&patience.raised, false);
    return &patience;
}
#endif
