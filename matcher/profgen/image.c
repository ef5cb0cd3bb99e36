#include "matcher/profgen/image.h"

#include "base/file.h"
#include "matcher/dwarf/sections.h"

#include <elfutils/libdwelf.h>
#include <errno.h>
#include <gelf.h>

enum { PAGE_BYTES = 4096 };

static uint64_t page_of(uint64_t address)
{
    return address - address % PAGE_BYTES;
}

static bool fail_as_damaged(const Image *image, Diag *diag)
{
    return image_fail(diag, image, "damaged ELF file: %s", elf_errmsg(-1));
}

static bool map_file(Arena *arena, Image *image, Diag *diag)
{
    int error = elf_file_open(arena, image->path, &image->elf);
    if (error == ENOEXEC)
        return image_fail(diag, image, "not an ELF file");
    return !error || image_fail(diag, image, "cannot read the binary: %s", file_error(error));
}

static bool check_header(const Image *image, Diag *diag)
{
    GElf_Ehdr header;
    size_t sections, file_size;
    if (!gelf_getehdr(image->elf, &header) || elf_getshdrnum(image->elf, &sections) != 0)
        return fail_as_damaged(image, diag);
    if (header.e_machine != EM_X86_64 || header.e_ident[EI_CLASS] != ELFCLASS64)
        return image_fail(diag, image, "not an x86-64 binary");
    if (header.e_type != ET_EXEC && header.e_type != ET_DYN)
        return image_fail(diag, image, "not a linked program or shared library");
    elf_rawfile(image->elf, &file_size);
    if (header.e_shoff >= file_size || (header.e_shoff > 0 && sections == 0))
        return image_fail(diag, image, "damaged ELF file: it ends before its section headers do");
    return true;
}

static bool read_segments(Arena *arena, Image *image, Diag *diag)
{
    size_t count;
    if (elf_getphdrnum(image->elf, &count) != 0)
        return fail_as_damaged(image, diag);
    for (size_t i = 0; i < count; i++) {
        GElf_Phdr header;
        if (!gelf_getphdr(image->elf, (int)i, &header))
            return fail_as_damaged(image, diag);
        if (header.p_type != PT_LOAD)
            continue;
        Segment segment = {page_of(header.p_vaddr), page_of(header.p_offset),
                           header.p_memsz + header.p_vaddr % PAGE_BYTES};
        if (image->first_loaded_page == 0)
            image->first_loaded_page = segment.address;
        if (header.p_flags & PF_X)
            vec_push(arena, &image->segments, segment);
    }
    return true;
}

static bool is_executable_section(Elf *elf, size_t index)
{
    GElf_Shdr header;
    return index < SHN_LORESERVE && gelf_getshdr(elf_getscn(elf, index), &header) &&
           (header.sh_flags & SHF_EXECINSTR);
}

static bool read_symbols(Arena *arena, Image *image, Elf_Scn *section, size_t names)
{
    Elf_Data *data = elf_getdata(section, NULL);
    GElf_Sym entry;
    for (int i = 1; data && gelf_getsym(data, i, &entry); i++) {
        if (entry.st_shndx == SHN_UNDEF)
            continue;
        vec_push(arena, &image->symbols,
                 (Symbol){.name = str_from(elf_strptr(image->elf, names, entry.st_name)),
                          .address = entry.st_value,
                          .size = entry.st_size,
                          .is_function = GELF_ST_TYPE(entry.st_info) == STT_FUNC,
                          .in_code = is_executable_section(image->elf, entry.st_shndx)});
    }
    return data != NULL;
}

static bool read_bytes(Elf_Scn *section, Str *bytes)
{
    const Elf_Data *data = elf_rawdata(section, NULL);
    if (data && data->d_buf)
        *bytes = (Str){data->d_buf, data->d_size};
    return data != NULL;
}

static bool read_code(Arena *arena, Image *image, Elf_Scn *section, uint64_t address, Str name)
{
    CodeSection code = {.address = address, .name = name};
    if (!read_bytes(section, &code.bytes))
        return false;
    if (code.bytes.len > 0)
        vec_push(arena, &image->sections, code);
    return true;
}

static bool read_section(Arena *arena, Image *image, Elf_Scn *section, size_t section_names)
{
    GElf_Shdr header;
    if (!gelf_getshdr(section, &header))
        return false;
    Str name = str_from(elf_strptr(image->elf, section_names, header.sh_name));
    if (header.sh_type == SHT_SYMTAB)
        return read_symbols(arena, image, section, header.sh_link);
    if (str_is(name, ".pseudo_probe"))
        return read_bytes(section, &image->probes);
    if (str_is(name, ".pseudo_probe_desc"))
        return read_bytes(section, &image->probe_functions);
    if (header.sh_flags & SHF_EXECINSTR)
        return read_code(arena, image, section, header.sh_addr, name);
    return true;
}

static int order_sections(const void *a, const void *b)
{
    return ORDER_OF(((const CodeSection *)a)->address, ((const CodeSection *)b)->address);
}

static bool check_sections_apart(const Image *image, Diag *diag)
{
    uint64_t end = 0;
    vec_each (section, &image->sections) {
        if (section->address < end ||
            __builtin_add_overflow(section->address, section->bytes.len, &end))
            return image_fail(diag, image, "damaged ELF file: its code sections overlap");
    }
    return true;
}

static bool read_sections(Arena *arena, Image *image, Diag *diag)
{
    size_t names;
    if (elf_getshdrstrndx(image->elf, &names) != 0)
        return fail_as_damaged(image, diag);
    for (Elf_Scn *section = NULL; (section = elf_nextscn(image->elf, section));) {
        if (!read_section(arena, image, section, names))
            return fail_as_damaged(image, diag);
    }
    vec_sort(&image->sections, order_sections);
    return check_sections_apart(image, diag);
}

static Str read_build_id(Elf *elf)
{
    const void *bytes;
    ssize_t length = dwelf_elf_gnu_build_id(elf, &bytes);
    return length > 0 ? (Str){bytes, (size_t)length} : (Str){0};
}

bool image_open(Arena *arena, Str path, Image *image, Diag *diag)
{
    *image = (Image){.path = path};
    if (!map_file(arena, image, diag) || !check_header(image, diag) ||
        !read_segments(arena, image, diag) || !read_sections(arena, image, diag))
        return false;
    image->build_id = read_build_id(image->elf);
    return true;
}

void image_close(Image *image)
{
    elf_end(image->elf);
    image->elf = NULL;
}
