#include "harness/os/program_file.h"

#include <fcntl.h>
#include <gelf.h>
#include <link.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

enum { SCRIPT_HEAD_BYTES = 256 }; /* What the kernel reads of a script. */

/* The header of relit's own file, as the linker names it. */
extern const ElfW(Ehdr) __ehdr_start;

static bool is_in_script_name(char c)
{
    return c != '\0' && c != '\n' && !char_is_blank(c);
}

static Str text_of(const Elf_Data *data)
{
    return data ? (Str){data->d_buf, data->d_size} : (Str){0};
}

static Str read_names(Arena *arena, Elf *elf)
{
    Str names = {0};
    size_t section_names = 0;
    elf_getshdrstrndx(elf, &section_names);
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));)
        if (gelf_getshdr(section, &header) && header.sh_type == SHT_STRTAB &&
            (elf_ndxscn(section) == section_names || (header.sh_flags & SHF_ALLOC)))
            names = str_concat(arena, names, text_of(elf_rawdata(section, NULL)));
    return names;
}

static ProgramFile read_elf(Arena *arena, Elf *elf, bool wants_names)
{
    GElf_Ehdr header;
    if (!gelf_getehdr(elf, &header))
        return (ProgramFile){PROGRAM_UNKNOWN};
    /* The magic number, the class and the byte order. */
    if (memcmp(header.e_ident, __ehdr_start.e_ident, EI_VERSION) != 0 ||
        header.e_machine != __ehdr_start.e_machine)
        return (ProgramFile){PROGRAM_FOREIGN};
    ProgramFile file = {PROGRAM_NATIVE, .names = wants_names ? read_names(arena, elf) : (Str){0}};
    GElf_Phdr segment;
    for (int i = 0; !file.interpreter.ptr && gelf_getphdr(elf, i, &segment); i++) {
        if (segment.p_type != PT_INTERP)
            continue;
        Str name = text_of(
            elf_getdata_rawchunk(elf, (int64_t)segment.p_offset, segment.p_filesz, ELF_T_BYTE));
        file.kind = name.len > 0 ? PROGRAM_NATIVE : PROGRAM_UNKNOWN;
        file.interpreter = str_copy(arena, str_take_until(&name, '\0'));
    }
    return file;
}

ProgramFile program_file_read(Arena *arena, Str path, bool wants_names)
{
    int fd = open(str_c(arena, path), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return (ProgramFile){PROGRAM_UNREADABLE};
    char start[SCRIPT_HEAD_BYTES];
    ssize_t got = read(fd, start, sizeof start);
    Str line = {start, got > 0 ? (size_t)got : 0};
    ProgramFile file = {PROGRAM_SCRIPT};
    if (str_consume(&line, STR("#!"))) {
        str_take_while(&line, char_is_blank);
        file.interpreter = str_copy(arena, str_take_while(&line, is_in_script_name));
    } else {
        elf_version(EV_CURRENT);
        Elf *elf = elf_begin(fd, ELF_C_READ, NULL);
        file = read_elf(arena, elf, wants_names);
        elf_end(elf);
    }
    close(fd);
    return file;
}

bool program_file_gains_privileges(const char *path)
{
    struct stat info;
    return (stat(path, &info) == 0 && (info.st_mode & (S_ISUID | S_ISGID))) ||
           getxattr(path, "security.capability", NULL, 0) >= 0;
}
