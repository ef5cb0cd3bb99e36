/* Lists the functions that the loader has called with the program's arguments. */
#ifndef HARNESS_WARM_PRELOAD_CONSTRUCTORS_H
#define HARNESS_WARM_PRELOAD_CONSTRUCTORS_H
#include "harness/warm/protocol.h"

/* Leaves out libc's and this library's, whose use of the arguments each fork makes good. */
void constructors_list(WarmConstructors *list);
#endif
