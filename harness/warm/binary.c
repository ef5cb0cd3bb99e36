#include "harness/warm/binary.h"

#include <fcntl.h>
#include <link.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

enum { MAX_PART_BYTES = 64 << 20 };

/* relit's own, put there by the linker. */
extern const ElfW(Ehdr) __ehdr_start;

typedef struct {
    Arena *arena;
    int fd;
    ElfW(Ehdr) header;
} Binary;

/* Empty if the file does not have all of it. */
static Str read_part(const Binary *binary, uint64_t offset, uint64_t size)
{
    if (size > MAX_PART_BYTES)
        return (Str){0};
    char *bytes = arena_alloc_raw(binary->arena, size);
    bool is_whole = pread(binary->fd, bytes, size, (off_t)offset) == (ssize_t)size;
    return (Str){bytes, is_whole ? size : 0};
}

static Str find_loader(const Binary *binary)
{
    Str table =
        read_part(binary, binary->header.e_phoff, binary->header.e_phnum * sizeof(ElfW(Phdr)));
    const ElfW(Phdr) *segments = (const ElfW(Phdr) *)table.ptr;
    for (size_t i = 0; i < table.len / sizeof *segments; i++)
        if (segments[i].p_type == PT_INTERP) {
            Str path = read_part(binary, segments[i].p_offset, segments[i].p_filesz);
            return str_take_until(&path, '\0');
        }
    return (Str){0};
}

/* The names of its sections, of its libraries and of the symbols that it shares with them. */
static Str read_names(const Binary *binary)
{
    Str table =
        read_part(binary, binary->header.e_shoff, binary->header.e_shnum * sizeof(ElfW(Shdr)));
    const ElfW(Shdr) *sections = (const ElfW(Shdr) *)table.ptr;
    Str names = {0};
    for (size_t i = 0; i < table.len / sizeof *sections; i++)
        if (sections[i].sh_type == SHT_STRTAB && names.len < MAX_PART_BYTES &&
            (i == binary->header.e_shstrndx || (sections[i].sh_flags & SHF_ALLOC)))
            names = str_concat(binary->arena, names,
                               read_part(binary, sections[i].sh_offset, sections[i].sh_size));
    return names;
}

static bool is_instrumented(Str names)
{
    static const char *const signs[] = {"__asan_init", "__hwasan_init",   "__lsan_init",
                                        "liblsan.so",  "__msan_init",     "__rtsan_init",
                                        "__tsan_init", "__ubsan_handle_", "__llvm_prf_cnts"};
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (str_contains(names, str_from(signs[i])))
            return true;
    return false;
}

static bool gains_privileges(int fd)
{
    struct stat info;
    return fstat(fd, &info) != 0 || (info.st_mode & (S_ISUID | S_ISGID)) ||
           fgetxattr(fd, "security.capability", NULL, 0) >= 0;
}

static const char *examine(Binary *binary, Str *loader)
{
    const ElfW(Ehdr) *header = &binary->header;
    if (pread(binary->fd, &binary->header, sizeof *header, 0) != sizeof *header ||
        memcmp(header->e_ident, ELFMAG, SELFMAG) != 0)
        return "it is a script";
    if (memcmp(header->e_ident, __ehdr_start.e_ident, EI_VERSION) != 0 ||
        header->e_machine != __ehdr_start.e_machine)
        return "it is built for another machine";
    if (gains_privileges(binary->fd))
        return "it is set-id or has capabilities";
    *loader = find_loader(binary);
    if (loader->len == 0)
        return "it is linked statically";
    Str names = read_names(binary);
    if (is_instrumented(names))
        return "it is built with a sanitizer or for profiling";
    if (!str_contains(names, STR("__libc_start_main")) || !str_contains(names, STR("libc.so.6")))
        return "it does not start through glibc";
    return NULL;
}

const char *binary_examine(Arena *arena, Str path, Str *loader)
{
    Arena scratch = {0};
    Binary binary = {&scratch, open(str_c(&scratch, path), O_RDONLY | O_CLOEXEC | O_NONBLOCK)};
    const char *obstacle = binary.fd < 0 ? "it cannot be read" : examine(&binary, loader);
    if (!obstacle)
        *loader = str_copy(arena, *loader);
    if (binary.fd >= 0)
        close(binary.fd);
    arena_free(&scratch);
    return obstacle;
}
