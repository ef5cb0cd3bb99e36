/* Reads the output of `perf script --show-mmap-events -F ip,brstack`, with or without call stacks.
 * What cannot be used is passed over as llvm-profgen does, with its warnings. */
#ifndef MATCHER_PROFGEN_SCRIPT_H
#define MATCHER_PROFGEN_SCRIPT_H
#include "matcher/profgen/binary.h"
#include "matcher/profgen/lines.h"
#include "matcher/profgen/samples.h"

typedef struct {
    bool one_process; /* Heed only the mmap events of `pid`. */
    uint32_t pid;
    bool ignore_stacks;
    Buf *mmap_log; /* Gains a line for each event; may be NULL. */
} ScriptOptions;

/* `lines` must be at its first line. */
bool script_read(Arena *arena, Lines *lines, const Binary *binary, const ScriptOptions *options,
                 PerfSamples *samples, Warnings warnings);
#endif
