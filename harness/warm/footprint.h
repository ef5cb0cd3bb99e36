/* The files that a tool used before `main`. A server stands for a fresh start only while they are
 * as they were. */
#ifndef HARNESS_WARM_FOOTPRINT_H
#define HARNESS_WARM_FOOTPRINT_H
#include "base/map.h"
#include "harness/builtins/fs.h"

typedef struct {
    StrMap files;            /* By path and access. */
    unsigned probed_streams; /* A bit for each standard descriptor whose kind it asked about. */
    bool uses_folder;        /* The working folder mattered. */
} Footprint;

/* `path` is absolute. Call this before the tool gets to the file. */
void footprint_add(Arena *arena, Footprint *footprint, FsAccess access, Str path);
bool footprint_is_current(const Footprint *footprint);
#endif
