/* --warm: keeps slow-starting tools loaded, and forks one for each command. */
#ifndef HARNESS_WARM_WARM_H
#define HARNESS_WARM_WARM_H
#include "harness/exec/hook.h"

typedef struct {
    Str tools; /* As the value of --warm; `ptr` is NULL to leave it to each configuration. */
    bool is_off;
} WarmOptions;

AttemptHook *warm_hook_new(Arena *arena, WarmOptions options);
#endif
