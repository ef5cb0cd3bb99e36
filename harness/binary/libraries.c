#include "harness/binary/libraries.h"

#include <dlfcn.h>

void *libraries_open_decoder(Arena *arena, Libraries *libraries)
{
    Str name = str_format(arena, "libZydis.so.%u.%u", ZYDIS_VERSION_MAJOR(ZYDIS_VERSION),
                          ZYDIS_VERSION_MINOR(ZYDIS_VERSION));
    void *zydis = dlopen(name.ptr, RTLD_LAZY);
    bool is_loaded = zydis && (libraries->init_decoder = dlsym(zydis, "ZydisDecoderInit")) &&
                     (libraries->decode = dlsym(zydis, "ZydisDecoderDecodeFull"));
    return is_loaded ? zydis : NULL;
}

Str libraries_load(Arena *arena, Libraries *libraries)
{
    void *dw = libraries_open_decoder(arena, libraries) ? dlopen("libdw.so.1", RTLD_LAZY) : NULL;
    bool is_loaded = dw && (libraries->next_frame_entry = dlsym(dw, "dwarf_next_cfi"));
    elf_version(EV_CURRENT);
    return is_loaded ? (Str){0} : str_copy(arena, str_from(dlerror()));
}
