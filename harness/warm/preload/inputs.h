/* The arguments and the variables that differ from one fork to the next. No constructor can read
 * them, and each fork puts its own where a constructor may have kept a pointer. So a copy of argv
 * is right if it is used, and harmless if it is stale. */
#ifndef HARNESS_WARM_PRELOAD_INPUTS_H
#define HARNESS_WARM_PRELOAD_INPUTS_H
#include <stdbool.h>
#include <stdint.h>

/* Call before any other constructor. */
bool inputs_hide(int argc, char **argv, char **envp, bool seeks_count);
/* Call just before `main`. Returns false if a constructor seems to have kept argc. */
bool inputs_reveal(void);

/* These take a fork's C strings, and return what follows them. */
char *inputs_set_arguments(char *strings, uint32_t count);
char *inputs_set_variables(char *strings, uint32_t count);
#endif
