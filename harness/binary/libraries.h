/* Zydis and libdw, loaded on demand: relit also starts as FileCheck thousands of times in a run,
 * and those starts must not pay for them. */
#ifndef HARNESS_BINARY_LIBRARIES_H
#define HARNESS_BINARY_LIBRARIES_H
#include "base/str.h"

#include <Zydis/Zydis.h>
#include <elfutils/libdw.h>

typedef struct {
    __typeof__(ZydisDecoderInit) *init_decoder;
    __typeof__(ZydisDecoderDecodeFull) *decode;
    __typeof__(dwarf_next_cfi) *next_frame_entry;
} Libraries;

/* Returns why they cannot be loaded; empty if they are. They stay for good. Call while no other
 * thread runs. */
Str libraries_load(Arena *arena, Libraries *libraries);
/* Zydis alone, for any thread. Returns NULL, or a handle to close: what relit has loaded as a run
 * begins is a part of the cache's keys. */
void *libraries_open_decoder(Arena *arena, Libraries *libraries);
void libraries_close_decoder(void *handle);
#endif
