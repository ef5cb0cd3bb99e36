/* Passes a pipe between two programs through relit, to keep a copy of what it carries. The two
 * notice nothing: as much fits between them as in one pipe, and each still sees the other's end. A
 * relay must not move. */
#ifndef HARNESS_SHELL_RELAY_H
#define HARNESS_SHELL_RELAY_H
#include "harness/shell/channel.h"

enum { RELAY_CHUNK_BYTES = 16 << 10 };

typedef struct {
    Watch in, out;
    Capture copy;
    Str pending; /* Read, but not yet written. */
    char chunk[RELAY_CHUNK_BYTES];
} Relay;

/* Call before anything is written to the channel, whose writing end then leads to the relay.
 * Returns NULL, and leaves the channel as it is, if there are no descriptors to spare. */
Relay *relay_open(Channel *channel);
/* NULL is allowed. */
void relay_close(Relay *relay);
#endif
