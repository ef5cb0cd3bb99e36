/* The pipes that processes left in the background still write to. bash goes on to the next command
 * meanwhile, and lit waits for them at the end of the script. What they carry is dropped. */
#ifndef HARNESS_SHELL_BACKGROUND_H
#define HARNESS_SHELL_BACKGROUND_H
#include "harness/shell/channel.h"
#include "harness/shell/state.h"

/* Takes over the channel's pipe, if that is still open. */
void background_adopt(Shell *shell, Channel *channel);
void background_drain_with(const Shell *shell, Pump *pump);
/* Waits until all have closed, unless the test has ended or is cancelled. */
void background_finish(Shell *shell);
#endif
