/* Reads the output of `perf script --show-mmap-events -F ip,brstack`, with or without call stacks.
 * What cannot be used is passed over as llvm-profgen does, with its warnings. */
#ifndef MATCHER_PROFGEN_SCRIPT_H
#define MATCHER_PROFGEN_SCRIPT_H
#include "matcher/profgen/binary.h"
#include "matcher/profgen/line_reader.h"
#include "matcher/profgen/mapping.h"

typedef struct {
    MappingOptions mapping;
    bool ignore_stacks;
    Buf *mmap_log; /* Gains a line for each event; may be NULL. */
} ScriptOptions;

/* `lines` must be at its first line. Fails if no sample can be used. */
bool script_read(Arena *arena, LineReader *lines, const Binary *binary,
                 const ScriptOptions *options, PerfSamples *samples, Warnings warnings);
#endif
