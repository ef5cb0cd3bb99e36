/* --cache: skips a test that passed when nothing that it used has changed. */
#ifndef HARNESS_CACHE_CACHE_H
#define HARNESS_CACHE_CACHE_H
#include "harness/exec/hook.h"

typedef struct {
    bool is_on, is_off, explains; /* With neither of the first two, each configuration decides. */
    Str folder;
    uint64_t megabytes;
    bool is_repeating;     /* Under --repeat, every test runs. */
    bool lists_used_files; /* Fills in the results' `used_files`. */
} CacheOptions;

/* For one run, and after the hook for warm tools. Only the hook may use `arena` while tests run. */
AttemptHook *cache_hook_new(Arena *arena, CacheOptions options);
#endif
