/* Waits for the user or for something else, whichever comes first. */
#ifndef HARNESS_OS_KEY_OR_EVENT_H
#define HARNESS_OS_KEY_OR_EVENT_H
#include <stdbool.h>

enum { KEY_NONE = 0, KEY_END = -1 };

/* Whether standard input is a terminal that relit may read now. */
bool key_can_be_read(void);

/* Gives a key, KEY_END at the end of the input, or KEY_NONE once `fd` can be read or a signal has
 * been taken. A signal that ends or stops relit does so with the terminal as it was. For a process
 * with one thread. */
int key_or_event(int fd);
#endif
