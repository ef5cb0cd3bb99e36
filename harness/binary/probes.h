/* A copy of a file's code in which each function reports that it was entered. Its first bytes
 * become a jump to a stub, which sets the function's flag, does what those bytes did, and jumps
 * back. No register and no stack is used, and no signal, so a tool cannot tell. */
#ifndef HARNESS_BINARY_PROBES_H
#define HARNESS_BINARY_PROBES_H
#include "harness/binary/decoder.h"
#include "harness/binary/elf_file.h"

enum { PROBE_BYTES = 5 };

typedef struct {
    CodeSegment code;
    bool is_at_fixed_address;
    const uint32_t *functions; /* Their addresses, rising. Each has the flag of its index. */
    size_t count;
} ProbePlan;

/* Where things go, in whole pages and before the loader's bias is added. The image holds the code
 * and then the stubs. In memory, the stubs follow the flags. */
typedef struct {
    int64_t code_address, flags_address;
    uint64_t code_bytes, flag_bytes, stub_bytes;
} ProbeLayout;

/* Whether a stub can do what the function's first bytes do. */
bool probes_can_displace(Decoder *decoder, Str function);

/* Whether `code`, which is at `address`, starts with a stub's stand-in for a call. If so, gives the
 * callee and where that returns to. */
bool probes_read_call(Str code, uint64_t address, uint64_t *callee, uint64_t *next);

/* Writes the image to `fd`. Returns 0 or an errno value. */
int probes_write_image(const Libraries *libraries, Str file, const ProbePlan *plan, int fd,
                       ProbeLayout *layout);
#endif
