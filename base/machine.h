/* What the machine offers this process: time, processors and memory. */
#ifndef BASE_MACHINE_H
#define BASE_MACHINE_H
#include <stdint.h>

/* Seconds on a clock that never goes back. */
double machine_now(void);

/* The processors that the affinity mask and the control groups' quotas allow; at least 1. */
unsigned machine_processors(void);

/* The bytes that the machine has and the control groups allow. */
uint64_t machine_memory(void);
#endif
