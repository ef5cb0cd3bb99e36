/* How one thread tells another to abandon a test. The runner's watchdog keeps every clock and
 * raises this on a timeout or an interrupt. In-process work tests the flag, and code that waits
 * polls the descriptor. */
#ifndef HARNESS_PROCESS_CANCEL_H
#define HARNESS_PROCESS_CANCEL_H
#include <stdatomic.h>
#include <stdbool.h>

typedef struct {
    atomic_bool raised;
    int fd; /* An eventfd, readable while `raised` is set. */
} Cancel;

/* NULL is never raised. */
static inline bool cancel_is_raised(const Cancel *cancel)
{
    return cancel && atomic_load_explicit(&cancel->raised, memory_order_relaxed);
}
#endif
