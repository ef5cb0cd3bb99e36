/* The functions that .eh_frame lists, with what decides how an exception passes through each. */
#ifndef HARNESS_BINARY_FRAMES_H
#define HARNESS_BINARY_FRAMES_H
#include "harness/binary/elf_file.h"
#include "harness/binary/libraries.h"

typedef VEC(uint32_t) Addresses;

typedef struct {
    uint32_t address, size;
    uint64_t hash;     /* Of its unwinding rules and handlers, without addresses. */
    Addresses targets; /* The personality routine, the types caught, and handlers elsewhere. */
    /* The least offset above 0 at which an exception lands; else 0. */
    uint32_t first_landing;
    bool is_fragment; /* It starts with a frame set up, as the cold part of a function does. */
} Frame;
typedef VEC(Frame) Frames;

/* Gives them by address. Returns false if the tables cannot be understood. */
bool frames_read(Arena *arena, const Libraries *libraries, const ElfFile *file, Frames *frames);
#endif
