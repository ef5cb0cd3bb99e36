/* Looks up the functions that the tool calls in its libraries once, where each fork would look them
 * up again on its first call. LD_BIND_NOW would do that too, but it also changes what dlopen
 * accepts, and ends a program that names a missing function and never calls it. */
#ifndef HARNESS_WARM_PRELOAD_BINDING_H
#define HARNESS_WARM_PRELOAD_BINDING_H

/* Call before any other constructor. A call whose target is in any doubt is left to the loader. */
void binding_resolve_calls(void);
#endif
