/* The seccomp filter that stops a program at every system call not known to be harmless. */
#ifndef HARNESS_OS_SECCOMP_H
#define HARNESS_OS_SECCOMP_H
#include "base/arena.h"

#include <linux/audit.h>
#include <linux/filter.h>

#if defined(__x86_64__)
#define SECCOMP_ARCHITECTURE AUDIT_ARCH_X86_64
#elif defined(__aarch64__)
#define SECCOMP_ARCHITECTURE AUDIT_ARCH_AARCH64
#elif defined(__powerpc64__) && defined(__LITTLE_ENDIAN__)
#define SECCOMP_ARCHITECTURE AUDIT_ARCH_PPC64LE
#elif defined(__riscv) && __riscv_xlen == 64
#define SECCOMP_ARCHITECTURE AUDIT_ARCH_RISCV64
#else
#define SECCOMP_ARCHITECTURE 0 /* Tracing counts as unavailable. */
#endif

struct sock_fprog seccomp_build_filter(Arena *arena);

/* Applies to the calling thread and all that it starts, for good. Returns the descriptor on which
 * the calls are announced, or -1 with errno set. Safe between vfork and execve. */
int seccomp_install(const struct sock_fprog *filter);
#endif
