#include "harness/warm/preload/binding.h"

#ifdef __x86_64__
#include "harness/warm/preload/objects.h"

#include <dlfcn.h>

enum { VERSION_INDEX_BITS = 0x7fff };

typedef struct {
    const struct dl_phdr_info *object;
    const Elf64_Rela *calls;
    size_t call_bytes;
    const Elf64_Sym *symbols;
    const char *names, *needed_versions;
    const Elf64_Half *versions;
    bool is_unusual; /* It is bound already, or looks in itself first. */
} Tables;

static Tables read_tables(const struct dl_phdr_info *object, const Elf64_Dyn *entry)
{
    Tables tables = {object};
    for (; entry->d_tag != DT_NULL; entry++) {
        /* The loader has made some of these absolute. */
        uintptr_t value = entry->d_un.d_val;
        const void *address =
            (const void *)(value < object->dlpi_addr ? value + object->dlpi_addr : value);
        if (entry->d_tag == DT_JMPREL)
            tables.calls = address;
        else if (entry->d_tag == DT_PLTRELSZ)
            tables.call_bytes = value;
        else if (entry->d_tag == DT_SYMTAB)
            tables.symbols = address;
        else if (entry->d_tag == DT_STRTAB)
            tables.names = address;
        else if (entry->d_tag == DT_VERNEED)
            tables.needed_versions = address;
        else if (entry->d_tag == DT_VERSYM)
            tables.versions = address;
        tables.is_unusual |= entry->d_tag == DT_BIND_NOW || entry->d_tag == DT_SYMBOLIC ||
                             (entry->d_tag == DT_FLAGS && (value & (DF_BIND_NOW | DF_SYMBOLIC))) ||
                             (entry->d_tag == DT_FLAGS_1 && (value & DF_1_NOW));
    }
    return tables;
}

static const char *needed_version(const Tables *tables, size_t symbol)
{
    for (const char *at = tables->needed_versions; at && tables->versions;) {
        const Elf64_Verneed *library = (const Elf64_Verneed *)at;
        const char *next = at + library->vn_aux;
        for (size_t i = 0; i < library->vn_cnt; i++) {
            const Elf64_Vernaux *version = (const Elf64_Vernaux *)next;
            if (version->vna_other == (tables->versions[symbol] & VERSION_INDEX_BITS))
                return tables->names + version->vna_name;
            next += version->vna_next;
        }
        at = library->vn_next ? at + library->vn_next : NULL;
    }
    return NULL;
}

/* The loader takes the first definition that has the wanted version or none. dlsym takes the first
 * of any version and dlvsym the first of that one, so where they agree, all three do. */
static void *find_target(const Tables *tables, size_t index)
{
    const Elf64_Sym *symbol = &tables->symbols[index];
    const char *name = tables->names + symbol->st_name;
    if (symbol->st_shndx != SHN_UNDEF) {
        void *own = (void *)(tables->object->dlpi_addr + symbol->st_value);
        return dlsym(RTLD_DEFAULT, name) == own ? own : NULL;
    }
    /* An undefined symbol with a value stands for its own stub, which dlsym would find. */
    const char *version = needed_version(tables, index);
    if (!version || symbol->st_value != 0 || ELF64_ST_BIND(symbol->st_info) == STB_WEAK)
        return NULL;
    void *target = dlsym(RTLD_DEFAULT, name);
    return target && dlvsym(RTLD_DEFAULT, name, version) == target ? target : NULL;
}

static int resolve_calls_of(struct dl_phdr_info *object, size_t size, void *unused)
{
    (void)size, (void)unused;
    const Elf64_Phdr *dynamic = object_segment(object, PT_DYNAMIC);
    if (!dynamic)
        return 0;
    Tables tables = read_tables(object, (const Elf64_Dyn *)(object->dlpi_addr + dynamic->p_vaddr));
    if (tables.is_unusual || !tables.calls || !tables.symbols || !tables.names)
        return 0;
    for (size_t i = 0; i < tables.call_bytes / sizeof *tables.calls; i++) {
        const Elf64_Rela *call = &tables.calls[i];
        void *target = ELF64_R_TYPE(call->r_info) == R_X86_64_JUMP_SLOT
                           ? find_target(&tables, ELF64_R_SYM(call->r_info))
                           : NULL;
        if (target)
            *(void **)(object->dlpi_addr + call->r_offset) = target;
    }
    return 0;
}

void binding_resolve_calls(void)
{
    dl_iterate_phdr(resolve_calls_of, NULL);
    /* One that succeeds clears the error of any before it. */
    (void)dlsym(RTLD_DEFAULT, "dlsym");
}
#else
void binding_resolve_calls(void)
{
}
#endif
