/* What the machine offers this process: time and processors. */
#ifndef BASE_MACHINE_H
#define BASE_MACHINE_H

/* Seconds on a clock that never goes back. */
double machine_now(void);

/* The processors that the affinity mask and the control groups' quotas allow; at least 1. */
unsigned machine_processors(void);
#endif
