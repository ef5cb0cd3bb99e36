/* The lines by which perf says that a process mapped a file. */
#ifndef MATCHER_PROFGEN_MMAP_EVENT_H
#define MATCHER_PROFGEN_MMAP_EVENT_H
#include "base/str.h"

typedef struct {
    int64_t pid;
    uint64_t address, length, file_offset;
    bool is_executable;
    Str build_id; /* In hex, if perf recorded it. */
    Str path;
} MmapEvent;

bool mmap_is_event(Str line);
/* The event's slices point into the line. */
bool mmap_parse(Str line, MmapEvent *event);
#endif
