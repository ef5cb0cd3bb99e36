#include "matcher/dwarf/sections.h"

#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <gelf.h>
#include <unistd.h>
#include <zstd.h>

/* Older <elf.h> lack the first. The second bounds what a damaged header can make us allocate. */
enum { COMPRESSED_BY_ZSTD = 2, MOST_ZSTD_EXPANSION = 1 << 15 };

int elf_file_open(Arena *arena, Str path, Elf **elf)
{
    *elf = NULL;
    if (file_is_folder(path))
        return EISDIR;
    int fd = open(str_c(arena, path), O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return errno;
    elf_version(EV_CURRENT);
    *elf = elf_begin(fd, ELF_C_READ_MMAP, NULL);
    bool mapped = *elf && elf_cntl(*elf, ELF_C_FDREAD) == 0;
    close(fd);
    return mapped && elf_kind(*elf) == ELF_K_ELF ? 0 : ENOEXEC;
}

static Str *slot_named(DwarfSections *sections, Str name, bool split)
{
    if (split && str_is(name, "cu_index"))
        return &sections->cu_index;
    if (str_consume_suffix(&name, STR(".dwo")) != split)
        return NULL;
    const struct {
        const char *name;
        Str *slot;
    } slots[] = {
        {"info", &sections->info},         {"abbrev", &sections->abbrev},
        {"str", &sections->str},           {"str_offsets", &sections->str_offsets},
        {"line", &sections->line},         {"line_str", &sections->line_str},
        {"addr", &sections->addr},         {"ranges", &sections->ranges},
        {"rnglists", &sections->rnglists},
    };
    for (size_t i = 0; i < COUNT_OF(slots); i++) {
        if (str_is(name, slots[i].name))
            return slots[i].slot;
    }
    return NULL;
}

static bool read_bytes(Elf_Scn *section, Str *bytes)
{
    const Elf_Data *data = elf_getdata(section, NULL);
    *bytes = data && data->d_buf ? (Str){data->d_buf, data->d_size} : (Str){0};
    return data != NULL;
}

/* libelf leaves zstd to us before elfutils 0.189. */
static bool read_compressed(Arena *arena, Elf_Scn *section, Str *bytes)
{
    GElf_Chdr header;
    if (!gelf_getchdr(section, &header))
        return false;
    if (header.ch_type != COMPRESSED_BY_ZSTD)
        return elf_compress(section, 0, 0) > 0 && read_bytes(section, bytes);
    Str stream;
    if (!read_bytes(section, &stream) || header.ch_size / MOST_ZSTD_EXPANSION > stream.len)
        return false;
    stream = str_skip(stream, sizeof header);
    char *expanded = arena_alloc_raw(arena, header.ch_size);
    *bytes = (Str){expanded, header.ch_size};
    return ZSTD_decompress(expanded, header.ch_size, stream.ptr, stream.len) == header.ch_size;
}

static bool read_section(Arena *arena, Elf_Scn *section, const GElf_Shdr *header, Str name,
                         bool split, DwarfSections *sections)
{
    bool is_gnu_compressed = str_consume(&name, STR(".zdebug_"));
    if (!is_gnu_compressed && !str_consume(&name, STR(".debug_")))
        return true;
    Str *slot = slot_named(sections, name, split);
    if (!slot)
        return true;
    if (header->sh_flags & SHF_COMPRESSED)
        return read_compressed(arena, section, slot);
    return (!is_gnu_compressed || elf_compress_gnu(section, 0, 0) > 0) && read_bytes(section, slot);
}

bool dwarf_sections_read(Arena *arena, Elf *elf, bool split, DwarfSections *sections)
{
    *sections = (DwarfSections){0};
    size_t names;
    bool valid = elf_getshdrstrndx(elf, &names) == 0;
    for (Elf_Scn *section = NULL; valid && (section = elf_nextscn(elf, section));) {
        GElf_Shdr header;
        valid = gelf_getshdr(section, &header) &&
                read_section(arena, section, &header,
                             str_from(elf_strptr(elf, names, header.sh_name)), split, sections);
    }
    if (!valid)
        *sections = (DwarfSections){0};
    return valid;
}
