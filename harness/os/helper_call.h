/* Code that relit loads into a tool marks its system calls, so that whoever watches the tool can
 * tell them from the tool's own. The mark is in the upper half of the argument that holds a
 * descriptor, which the kernel ignores. */
#ifndef HARNESS_OS_HELPER_CALL_H
#define HARNESS_OS_HELPER_CALL_H
#include <stdbool.h>
#include <stdint.h>
#include <sys/syscall.h>

#define HELPER_CALL_MARK UINT64_C(0x72656c69)

static inline uint64_t helper_call_descriptor(int fd)
{
    return HELPER_CALL_MARK << 32 | (uint32_t)fd;
}

static inline bool helper_call_is_marked(uint64_t number, uint64_t first, uint64_t fifth)
{
    return (number == SYS_mmap ? fifth : first) >> 32 == HELPER_CALL_MARK;
}
#endif
