/* --warm: keeps slow-starting tools loaded, and forks one for each command. */
#ifndef HARNESS_WARM_WARM_H
#define HARNESS_WARM_WARM_H
#include "harness/exec/hook.h"

typedef struct {
    Str tools; /* As the value of --warm; `ptr` is NULL to leave it to each configuration. */
    bool is_off;
} WarmOptions;

/* The tools that the test keeps warm, as in the options; `ptr` is NULL for none. */
Str warm_tools_of(const WarmOptions *options, const Test *test);

AttemptHook *warm_hook_new(Arena *arena, WarmOptions options);
#endif
