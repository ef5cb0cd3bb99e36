#include "harness/binary/libraries.h"

#include <dlfcn.h>

Str libraries_load(Arena *arena, Libraries *libraries)
{
    Str zydis_name = str_format(arena, "libZydis.so.%u.%u", ZYDIS_VERSION_MAJOR(ZYDIS_VERSION),
                                ZYDIS_VERSION_MINOR(ZYDIS_VERSION));
    void *zydis = dlopen(zydis_name.ptr, RTLD_LAZY);
    void *dw = zydis ? dlopen("libdw.so.1", RTLD_LAZY) : NULL;
    bool is_loaded = dw && (libraries->init_decoder = dlsym(zydis, "ZydisDecoderInit")) &&
                     (libraries->decode = dlsym(zydis, "ZydisDecoderDecodeFull")) &&
                     (libraries->next_frame_entry = dlsym(dw, "dwarf_next_cfi"));
    elf_version(EV_CURRENT);
    return is_loaded ? (Str){0} : str_copy(arena, str_from(dlerror()));
}
