/* The start and the end of a command's output, however much it prints. */
#ifndef HARNESS_SHELL_CAPTURE_H
#define HARNESS_SHELL_CAPTURE_H
#include "base/buf.h"

typedef struct {
    Buf head, tail;
    size_t limit; /* Half is for each. */
    uint64_t total;
} Capture;

/* Begins the line that stands for what was left out. */
#define CAPTURE_GAP_MARK "\n[relit: left out "

Capture capture_new(Arena *arena, size_t limit);
void capture_add(Capture *capture, Str data);
/* At most `limit` of the bytes, and a line that says how many are missing between them. */
Str capture_text(Arena *arena, Capture *capture, size_t limit);
#endif
