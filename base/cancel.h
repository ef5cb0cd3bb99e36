/* How one thread tells another to abandon a test. The runner's watchdog keeps every clock and
 * raises this on a timeout or an interrupt. In-process work tests the flag, and code that waits
 * polls the descriptor. */
#ifndef BASE_CANCEL_H
#define BASE_CANCEL_H
#include <errno.h>
#include <poll.h>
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

/* Waits until `fd` can be read, `cancel` is raised or the time is up, and returns whether it can be
 * read. A negative descriptor or time is not waited for. */
static inline bool cancel_wait(const Cancel *cancel, int fd, int milliseconds)
{
    struct pollfd waits[] = {{fd, POLLIN}, {cancel ? cancel->fd : -1, POLLIN}};
    while (poll(waits, 2, milliseconds) < 0 && errno == EINTR)
        continue;
    return waits[0].revents;
}
#endif
