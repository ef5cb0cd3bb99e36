/* Questions about a loaded program or library. */
#ifndef HARNESS_WARM_PRELOAD_OBJECTS_H
#define HARNESS_WARM_PRELOAD_OBJECTS_H
#include <link.h>
#include <stdbool.h>
#include <stddef.h>
#include <sys/auxv.h>

/* The first of this type, or NULL. */
static inline const ElfW(Phdr) * object_segment(const struct dl_phdr_info *object, uint32_t type)
{
    for (size_t i = 0; i < object->dlpi_phnum; i++)
        if (object->dlpi_phdr[i].p_type == type)
            return &object->dlpi_phdr[i];
    return NULL;
}

static inline bool object_holds(const struct dl_phdr_info *object, uintptr_t address)
{
    for (const ElfW(Phdr) *s = object->dlpi_phdr; s < object->dlpi_phdr + object->dlpi_phnum; s++)
        if (s->p_type == PT_LOAD && address - (object->dlpi_addr + s->p_vaddr) < s->p_memsz)
            return true;
    return false;
}

static inline bool object_is_libc(const struct dl_phdr_info *object)
{
    return object_holds(object, (uintptr_t)getauxval);
}
#endif
