#include "harness/binary/libraries.h"

#include <dlfcn.h>
#include <pthread.h>

/* The loader has a lock of its own, but ThreadSanitizer cannot see that one. */
static pthread_mutex_t loader_lock = PTHREAD_MUTEX_INITIALIZER;

void *libraries_open_decoder(Arena *arena, Libraries *libraries)
{
    Str name = str_format(arena, "libZydis.so.%u.%u", ZYDIS_VERSION_MAJOR(ZYDIS_VERSION),
                          ZYDIS_VERSION_MINOR(ZYDIS_VERSION));
    pthread_mutex_lock(&loader_lock);
    void *zydis = dlopen(name.ptr, RTLD_LAZY);
    bool is_loaded = zydis && (libraries->init_decoder = dlsym(zydis, "ZydisDecoderInit")) &&
                     (libraries->decode = dlsym(zydis, "ZydisDecoderDecodeFull"));
    pthread_mutex_unlock(&loader_lock);
    return is_loaded ? zydis : NULL;
}

void libraries_close_decoder(void *handle)
{
    pthread_mutex_lock(&loader_lock);
    dlclose(handle);
    pthread_mutex_unlock(&loader_lock);
}

Str libraries_load(Arena *arena, Libraries *libraries)
{
    void *dw = libraries_open_decoder(arena, libraries) ? dlopen("libdw.so.1", RTLD_LAZY) : NULL;
    bool is_loaded = dw && (libraries->next_frame_entry = dlsym(dw, "dwarf_next_cfi"));
    elf_version(EV_CURRENT);
    return is_loaded ? (Str){0} : str_copy(arena, str_from(dlerror()));
}
