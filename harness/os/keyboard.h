/* Single keys from the terminal on standard input. */
#ifndef HARNESS_OS_KEYBOARD_H
#define HARNESS_OS_KEYBOARD_H
#include "base/cancel.h"

/* Waits for one key, without Enter and without echo, and leaves the terminal as it was. A key that
 * sends an escape sequence comes as ESC alone. Returns false at the end of the input, on Ctrl-D and
 * on `cancel`. */
bool keyboard_read_key(const Cancel *cancel, char *key);
#endif
