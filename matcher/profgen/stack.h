/* Turns the frames that perf printed into instructions. Some versions of perf, such as 6.1, print
 * each frame as an offset in its file, and the others as an address. The samples show which. */
#ifndef MATCHER_PROFGEN_STACK_H
#define MATCHER_PROFGEN_STACK_H
#include "matcher/profgen/binary.h"

typedef enum { FRAMES_UNDECIDED, FRAMES_ARE_ADDRESSES, FRAMES_ARE_OFFSETS } FrameNotation;

/* Set the first two fields, and zero the others. */
typedef struct {
    Arena *arena;
    const Binary *binary;
    FrameNotation notation;
    IdMap checked_calls;
    uint64_t external_leaves;
    IdMap bad_returns; /* A set of return addresses that follow no call. */

    /* The last stack read: the sampled instruction, and then the calls under way. */
    size_t depth;
    InstructionId frames[SAMPLE_MAX_FRAMES];
    bool is_cut; /* It ends at a bad return address. */
} StackReader;

/* False if the stack is empty, or was taken where the frame pointer is still or again the
 * caller's. */
bool stack_read(StackReader *reader, const RawSample *sample, uint64_t base);

/* `attempts` is the number of samples tried, and `distinct` that of the different ones kept. */
void stack_warn(StackReader *reader, uint64_t attempts, size_t distinct, Warnings warnings);
#endif
