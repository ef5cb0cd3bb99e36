/* What relit and the library that the loader runs in each tool say to each other. The library makes
 * a marked faccessat that the kernel will refuse, with a message as its third argument. relit hears
 * of the call first, and may fill in the answer. */
#ifndef HARNESS_AFFECTED_PROTOCOL_H
#define HARNESS_AFFECTED_PROTOCOL_H
#include <linux/limits.h>
#include <stdbool.h>
#include <stdint.h>

typedef enum {
    MESSAGE_PROGRAM, /* The first of a process: its program is loaded. It may be answered. */
    MESSAGE_LIBRARY, /* So is a library, before any of its code has run. It may be answered. */
    MESSAGE_MAPPED,  /* The last answer has been acted on. */
    MESSAGE_STARTED, /* The loader has found and linked all that the program starts with. */
} MessageKind;

enum { FLAGS_PATH_BYTES = 64 };

typedef struct {
    uint32_t kind;
    uint32_t is_late;         /* Loaded by dlopen. */
    uint64_t name;            /* The address of a C string. */
    uint64_t dynamic_address; /* Without the loader's bias. */
    uint64_t ticket;          /* Not 0 in an answer, and sent back with MESSAGE_MAPPED. */
} MessageHead;

/* The addresses and sizes are those of a ProbeLayout. */
typedef struct {
    MessageHead head;
    int64_t code_address, flags_address;
    uint64_t code_bytes, flag_bytes, stub_bytes, flags_offset;
    char flags_path[FLAGS_PATH_BYTES], image_path[PATH_MAX];
} Message;

/* What a package manager installs is seldom rebuilt, so it is compared only as a whole. */
static inline bool protocol_is_systems(const char *path)
{
    static const char folders[][16] = {"/bin/",     "/sbin/",      "/lib/",
                                       "/lib64/",   "/usr/bin/",   "/usr/sbin/",
                                       "/usr/lib/", "/usr/lib64/", "/usr/libexec/"};
    for (unsigned i = 0; i < sizeof folders / sizeof *folders; i++) {
        unsigned same = 0;
        while (folders[i][same] && folders[i][same] == path[same])
            same++;
        if (!folders[i][same])
            return true;
    }
    return false;
}
#endif
