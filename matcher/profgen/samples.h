/* The distinct samples of a script, each with the number of times that it occurred. */
#ifndef MATCHER_PROFGEN_SAMPLES_H
#define MATCHER_PROFGEN_SAMPLES_H
#include "matcher/profgen/code.h"

enum { SAMPLE_MAX_FRAMES = 4096, SAMPLE_MAX_BRANCHES = 1024 };

typedef enum { FRAME_IN_UNNAMED_FILE, FRAME_IN_BINARY, FRAME_IN_OTHER_FILE } FrameFile;

typedef struct {
    uint64_t address; /* Or an offset in the file. */
    FrameFile file;
} RawFrame;

typedef struct {
    uint64_t from, to;
} RawBranch;

/* A sample in the numbers that perf printed. */
typedef struct {
    bool has_pid;
    uint32_t pid;
    size_t depth, branch_count;
    RawFrame frames[SAMPLE_MAX_FRAMES];
    RawBranch branches[SAMPLE_MAX_BRANCHES];
} RawSample;

typedef struct {
    InstructionId from, to;
} Branch;

typedef struct {
    /* Innermost first: where the newest branch went, then the calls under way. May be empty. */
    const InstructionId *frames;
    size_t depth;
    const Branch *branches; /* Newest first; at least one. */
    size_t branch_count;
    uint64_t count;
} PerfSample;

/* A zeroed set is empty. */
typedef struct {
    StrMap counts; /* By the sample's depth, frames and branches, as 32-bit words. */
    Buf key;
    bool has_stacks;
} PerfSamples;

/* Copies the sample, or adds its count to an equal one. */
void samples_add(Arena *arena, PerfSamples *samples, const PerfSample *sample);

static inline size_t samples_len(const PerfSamples *samples)
{
    return samples->counts.len;
}
PerfSample samples_at(const PerfSamples *samples, size_t index);
#endif
