#include "harness/warm/preload/constructors.h"

#include "harness/warm/preload/objects.h"

static void add(WarmConstructors *list, uint64_t function)
{
    if (list->count < WARM_MAX_CONSTRUCTORS)
        list->functions[list->count] = function;
    list->count++;
}

/* 0 if there is no such entry. */
static uintptr_t find_value(const ElfW(Dyn) * entry, int tag)
{
    while (entry->d_tag != DT_NULL && entry->d_tag != tag)
        entry++;
    return entry->d_tag == tag ? entry->d_un.d_val : 0;
}

static void add_array(WarmConstructors *list, uintptr_t address, size_t bytes)
{
    for (size_t i = 0; i < bytes / sizeof address; i++)
        add(list, ((const uintptr_t *)address)[i]);
}

static int add_those_of(struct dl_phdr_info *object, size_t size, void *list)
{
    (void)size;
    const ElfW(Phdr) *dynamic = object_segment(object, PT_DYNAMIC);
    if (!dynamic || object_is_libc(object) || object_holds(object, (uintptr_t)add_those_of))
        return 0;
    uintptr_t bias = object->dlpi_addr;
    const ElfW(Dyn) *entries = (const ElfW(Dyn) *)(bias + dynamic->p_vaddr);
    if (find_value(entries, DT_INIT))
        add(list, bias + find_value(entries, DT_INIT));
    add_array(list, bias + find_value(entries, DT_PREINIT_ARRAY),
              find_value(entries, DT_PREINIT_ARRAYSZ));
    add_array(list, bias + find_value(entries, DT_INIT_ARRAY),
              find_value(entries, DT_INIT_ARRAYSZ));
    return 0;
}

void constructors_list(WarmConstructors *list)
{
    list->count = 0;
    dl_iterate_phdr(add_those_of, list);
}
