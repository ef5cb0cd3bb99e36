#include "harness/binary/elf_file.h"

#include "base/bytes.h"
#include "base/map.h"
#include "base/text.h"
#include "harness/binary/elf_symbols.h"

#include <gelf.h>

enum { PAGE_BYTES = 4096 };

static SectionKind kind_of(Str name, const GElf_Shdr *header)
{
    if (header->sh_flags & SHF_EXECINSTR)
        return text_is_among(name, ".plt .plt.got .plt.sec .iplt") ? SECTION_STUBS : SECTION_CODE;
    if (text_is_among(name, ".rodata .data .data.rel.ro .data.rel.ro.local .bss .bss.rel.ro") ||
        str_starts_with(name, STR(".rodata.cst")) || str_starts_with(name, STR(".rodata.str")))
        return SECTION_OBJECTS;
    if (text_is_among(name, ".got .got.plt"))
        return SECTION_SLOTS;
    bool is_table =
        header->sh_type == SHT_RELA ||
        text_is_among(name, ".dynamic .dynstr .dynsym .eh_frame .eh_frame_hdr .gcc_except_table "
                            ".gnu.hash .gnu.version .gnu.version_d .gnu.version_r .hash "
                            ".note.gnu.build-id .relr.dyn .relro_padding .sframe");
    return is_table ? SECTION_TABLES : SECTION_OTHER;
}

static Str bytes_of(Elf_Scn *section)
{
    const Elf_Data *data = elf_rawdata(section, NULL);
    return data && data->d_buf ? (Str){data->d_buf, data->d_size} : (Str){0};
}

static int sections_by_address(const void *a, const void *b)
{
    return ORDER_OF(((const Section *)a)->address, ((const Section *)b)->address);
}

static bool is_in_code_segment(const ElfFile *file, const GElf_Shdr *header)
{
    uint64_t offset = header->sh_addr - file->code.address;
    return offset <= file->code.size && header->sh_size <= file->code.size - offset &&
           header->sh_offset == file->code.offset + offset && header->sh_type != SHT_NOBITS;
}

static const char *read_sections(Arena *arena, ElfFile *file)
{
    size_t names = 0;
    elf_getshdrstrndx(file->elf, &names);
    GElf_Shdr header;
    for (Elf_Scn *at = NULL; (at = elf_nextscn(file->elf, at));) {
        if (!gelf_getshdr(at, &header))
            return ELF_IS_DAMAGED;
        bool is_zeros = header.sh_type == SHT_NOBITS;
        if (!(header.sh_flags & SHF_ALLOC) || header.sh_size == 0 ||
            (is_zeros && (header.sh_flags & SHF_TLS)))
            continue;
        if (header.sh_addr > ELF_MAX_ADDRESS || header.sh_size > ELF_MAX_ADDRESS - header.sh_addr)
            return "it takes 1 GiB of memory or more";
        Str name = str_from(elf_strptr(file->elf, names, header.sh_name));
        Section section = {name,
                           is_zeros ? (Str){0} : bytes_of(at),
                           (uint32_t)header.sh_addr,
                           (uint32_t)header.sh_size,
                           kind_of(name, &header),
                           !(header.sh_flags & SHF_WRITE) && !is_zeros};
        if ((!is_zeros && section.bytes.len != section.size) || section.address == 0 ||
            ((header.sh_flags & SHF_EXECINSTR) && !is_in_code_segment(file, &header)))
            return ELF_IS_DAMAGED;
        vec_push(arena, &file->sections, section);
    }
    vec_sort(&file->sections, sections_by_address);
    vec_each (section, &file->sections) {
        if (section->address < file->end)
            return ELF_IS_DAMAGED;
        file->end = section->address + section->size;
    }
    return file->sections.len > 0 ? NULL : "it has no section headers";
}

/* Its pages are mapped anew, so no other segment may have a part in them. */
static bool shares_page_with_code(const ElfFile *file, const GElf_Phdr *segment)
{
    const CodeSegment *code = &file->code;
    return segment->p_type == PT_LOAD && !(segment->p_flags & PF_X) && segment->p_memsz > 0 &&
           segment->p_vaddr / PAGE_BYTES <= (code->address + code->size - 1) / PAGE_BYTES &&
           code->address / PAGE_BYTES <= (segment->p_vaddr + segment->p_memsz - 1) / PAGE_BYTES;
}

static const char *read_segments(Str bytes, ElfFile *file, Buf *loading)
{
    GElf_Phdr segment;
    file->start = ELF_MAX_ADDRESS;
    for (int i = 0; gelf_getphdr(file->elf, i, &segment); i++) {
        bytes_add_u32(loading, segment.p_type);
        bytes_add_u32(loading, segment.p_flags);
        file->is_program |= segment.p_type == PT_INTERP;
        if (segment.p_type == PT_TLS || segment.p_type == PT_GNU_STACK) {
            bytes_add_u64(loading, segment.p_memsz);
            bytes_add_u64(loading, segment.p_align);
        } else if (segment.p_type == PT_DYNAMIC) {
            file->dynamic_address = (uint32_t)segment.p_vaddr;
        } else if (segment.p_type == PT_LOAD) {
            file->start = (uint32_t)MIN_OF(file->start, segment.p_vaddr);
            if ((segment.p_flags & PF_X) && (file->code.size > 0 || (segment.p_flags & PF_W)))
                return "its code is writable, or in more than one segment";
            if (segment.p_flags & PF_X)
                file->code = (CodeSegment){segment.p_vaddr, segment.p_offset, segment.p_filesz};
        }
    }
    const CodeSegment *code = &file->code;
    if (code->size == 0)
        return "it has no code";
    if (code->offset > bytes.len || code->size > bytes.len - code->offset ||
        code->address % PAGE_BYTES != code->offset % PAGE_BYTES || code->address > ELF_MAX_ADDRESS)
        return ELF_IS_DAMAGED;
    for (int i = 0; gelf_getphdr(file->elf, i, &segment); i++)
        if (shares_page_with_code(file, &segment))
            return "its code shares a page with its data";
    return NULL;
}

static void read_dynamic_entry(Arena *arena, ElfFile *file, const GElf_Dyn *entry, size_t strings,
                               Buf *loading)
{
    switch (entry->d_tag) {
    case DT_INIT:
    case DT_FINI:
        vec_push(arena, &file->entry_points, (uint32_t)entry->d_un.d_ptr);
        break;
    case DT_NEEDED:
    case DT_SONAME:
    case DT_RPATH:
    case DT_RUNPATH:
    case DT_AUDIT:
    case DT_DEPAUDIT:
    case DT_AUXILIARY:
    case DT_FILTER:
        buf_add(loading, str_from(elf_strptr(file->elf, strings, entry->d_un.d_val)));
        break;
    case DT_FLAGS:
    case DT_FLAGS_1:
    case DT_SYMBOLIC:
    case DT_BIND_NOW:
        bytes_add_u64(loading, entry->d_un.d_val);
        break;
    default: /* The places and sizes of tables. */
        return;
    }
    bytes_add_u64(loading, (uint64_t)entry->d_tag);
}

static void read_dynamic_entries(Arena *arena, ElfFile *file, Buf *loading)
{
    GElf_Shdr header;
    GElf_Dyn entry;
    for (Elf_Scn *at = NULL; (at = elf_nextscn(file->elf, at));)
        if (gelf_getshdr(at, &header) && header.sh_type == SHT_DYNAMIC)
            for (int i = 0; gelf_getdyn(elf_getdata(at, NULL), i, &entry) && entry.d_tag; i++)
                read_dynamic_entry(arena, file, &entry, header.sh_link, loading);
}

const char *elf_file_open(Arena *arena, Str bytes, ElfFile *file)
{
    *file = (ElfFile){elf_memory((char *)bytes.ptr, bytes.len)};
    GElf_Ehdr header;
    if (!gelf_getehdr(file->elf, &header))
        return ELF_IS_DAMAGED;
    if (header.e_machine != EM_X86_64 || header.e_ident[EI_CLASS] != ELFCLASS64 ||
        header.e_ident[EI_DATA] != ELFDATA2LSB)
        return "it is not built for x86-64";
    file->is_at_fixed_address = header.e_type == ET_EXEC;
    Buf loading = buf_new(arena);
    bytes_add_u32(&loading, header.e_type);
    const char *obstacle = read_segments(bytes, file, &loading);
    if (obstacle || (obstacle = read_sections(arena, file)))
        return obstacle;
    if (file->is_program)
        vec_push(arena, &file->entry_points, (uint32_t)header.e_entry);
    read_dynamic_entries(arena, file, &loading);
    file->loading_hash = str_hash(buf_str(&loading));
    return elf_symbols_read(arena, file);
}

void elf_file_close(ElfFile *file)
{
    elf_end(file->elf);
}

const Section *elf_file_section_at(const ElfFile *file, uint64_t address)
{
    for (size_t low = 0, high = file->sections.len; low < high;) {
        const Section *section = &file->sections.items[(low + high) / 2];
        if (address < section->address)
            high = (low + high) / 2;
        else if (address - section->address >= section->size)
            low = (low + high) / 2 + 1;
        else
            return section;
    }
    return NULL;
}

Str elf_file_bytes_at(const ElfFile *file, uint64_t address)
{
    const Section *section = elf_file_section_at(file, address);
    return section ? str_skip(section->bytes, address - section->address) : (Str){0};
}

bool elf_file_mentions(Str bytes, Str name, bool counts_symbols)
{
    Elf *elf = elf_memory((char *)bytes.ptr, bytes.len);
    Arena arena = {0};
    Str terminated = {str_c(&arena, name), name.len + 1};
    GElf_Ehdr file;
    GElf_Shdr header;
    bool is_linked = gelf_getehdr(elf, &file) && file.e_type != ET_REL && file.e_shnum > 0;
    bool is_found = !is_linked && str_contains(bytes, name);
    for (Elf_Scn *at = NULL; is_linked && !is_found && (at = elf_nextscn(elf, at));)
        is_found = gelf_getshdr(at, &header) &&
                   (header.sh_flags & (SHF_ALLOC | SHF_EXECINSTR)) == SHF_ALLOC &&
                   header.sh_type != SHT_NOBITS && header.sh_type != SHT_RELA &&
                   (counts_symbols || header.sh_type != SHT_STRTAB) &&
                   str_contains(bytes_of(at), terminated);
    elf_end(elf);
    arena_free(&arena);
    return is_found;
}
