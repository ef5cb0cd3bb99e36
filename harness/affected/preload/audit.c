/* The loader calls this, through LD_AUDIT, for each file that it has mapped. It maps the probed
 * copy of the file's code over the original. It uses no C library, so it leaves no trace in the
 * tool's heap, errno or symbols, and nothing of it runs once the file is loaded. */
#include "harness/affected/protocol.h"
#include "harness/os/helper_call.h"

#include <fcntl.h>
#include <link.h>
#include <sys/mman.h>

#ifdef __x86_64__

static bool has_program, has_started;

static long call(long number, uint64_t a, uint64_t b, uint64_t c, uint64_t d, uint64_t e,
                 uint64_t f)
{
    register uint64_t fourth __asm__("r10") = d, fifth __asm__("r8") = e, sixth __asm__("r9") = f;
    __asm__ volatile("syscall"
                     : "+a"(number)
                     : "D"(a), "S"(b), "d"(c), "r"(fourth), "r"(fifth), "r"(sixth)
                     : "rcx", "r11", "memory");
    return number;
}

/* A call that relit has yet to hear of may be interrupted. */
static long call_until_heard(long number, uint64_t a, uint64_t b, uint64_t c)
{
    enum { INTERRUPTED = -4 };
    long result;
    while ((result = call(number, a, b, c, 0, 0, 0)) == INTERRUPTED)
        continue;
    return result;
}

static void tell(MessageHead *head, MessageKind kind)
{
    head->kind = kind;
    call_until_heard(SYS_faccessat, helper_call_descriptor(-1), 0, (uintptr_t)head);
}

static bool map(const char *path, uint64_t offset, uint64_t address, uint64_t bytes, int flags)
{
    bool is_shared = flags & MAP_SHARED;
    long fd = call_until_heard(SYS_openat, helper_call_descriptor(AT_FDCWD), (uintptr_t)path,
                               O_CLOEXEC | (is_shared ? O_RDWR : O_RDONLY));
    if (fd < 0)
        return false;
    uint64_t marked = helper_call_descriptor((int)fd);
    long placed = call(SYS_mmap, address, bytes, PROT_READ | (is_shared ? PROT_WRITE : PROT_EXEC),
                       (unsigned)flags, marked, offset);
    call(SYS_close, marked, 0, 0, 0, 0, 0);
    return (uint64_t)placed == address;
}

/* The code goes last, so that a failure leaves the file working as it is. */
static bool map_probes(const Message *m, uint64_t bias)
{
    uint64_t flags = bias + (uint64_t)m->flags_address;
    return map(m->flags_path, m->flags_offset, flags, m->flag_bytes,
               MAP_SHARED | MAP_FIXED_NOREPLACE) &&
           map(m->image_path, m->code_bytes, flags + m->flag_bytes, m->stub_bytes,
               MAP_PRIVATE | MAP_FIXED_NOREPLACE) &&
           map(m->image_path, 0, bias + (uint64_t)m->code_address, m->code_bytes,
               MAP_PRIVATE | MAP_FIXED);
}

unsigned la_version(unsigned version)
{
    return version < LAV_CURRENT ? version : LAV_CURRENT;
}

unsigned la_objopen(struct link_map *file, Lmid_t name_space, uintptr_t *cookie)
{
    (void)cookie;
    bool is_program = !has_program && name_space == LM_ID_BASE;
    has_program |= is_program;
    /* The loader's own code is running. */
    bool is_loader = (uintptr_t)__builtin_return_address(0) - file->l_addr <
                     (uintptr_t)file->l_ld - file->l_addr;
    if (!is_program && (is_loader || protocol_is_systems(file->l_name)))
        return 0;
    Message message;
    message.head = (MessageHead){.is_late = has_started,
                                 .name = (uintptr_t)file->l_name,
                                 .dynamic_address = (uintptr_t)file->l_ld - file->l_addr};
    tell(&message.head, is_program ? MESSAGE_PROGRAM : MESSAGE_LIBRARY);
    if (message.head.ticket && map_probes(&message, file->l_addr))
        tell(&message.head, MESSAGE_MAPPED);
    return 0;
}

void la_activity(uintptr_t *cookie, unsigned flag)
{
    (void)cookie;
    if (flag != LA_ACT_CONSISTENT || !has_program || has_started)
        return;
    has_started = true;
    tell(&(MessageHead){0}, MESSAGE_STARTED);
}

#endif
