/* Whether x86-64 functions in a process's memory may look at their first two parameters. It follows
 * every path, into callees too, until both registers have been overwritten. */
#ifndef HARNESS_BINARY_PARAMETERS_H
#define HARNESS_BINARY_PARAMETERS_H
#include "base/vec.h"

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

typedef VEC(uint64_t) FunctionAddresses;

/* True in any doubt, as on another machine. Any thread may call it. */
bool parameters_may_be_read(pid_t process, FunctionAddresses functions);
#endif
