#include "harness/cache/interpreter.h"

#include <fcntl.h>
#include <limits.h>
#include <link.h>
#include <unistd.h>

enum { SCRIPT_HEAD_BYTES = 256 }; /* What the kernel reads of a script. */

/* The header of relit's own file, as the linker names it. */
extern const ElfW(Ehdr) __ehdr_start;

static bool read_exactly(int fd, void *into, size_t count, uint64_t offset)
{
    return pread(fd, into, count, (off_t)offset) == (ssize_t)count;
}

static bool is_in_script_name(char c)
{
    return c != '\0' && c != '\n' && !char_is_blank(c);
}

static bool is_native(const ElfW(Ehdr) * header)
{
    /* The magic number, the class and the byte order. */
    return memcmp(header->e_ident, __ehdr_start.e_ident, EI_VERSION) == 0 &&
           header->e_machine == __ehdr_start.e_machine && header->e_phentsize == sizeof(ElfW(Phdr));
}

static bool find_loader(Arena *arena, int fd, Str *loader)
{
    ElfW(Ehdr) header;
    if (!read_exactly(fd, &header, sizeof header, 0) || !is_native(&header))
        return false;
    for (size_t i = 0; i < header.e_phnum; i++) {
        ElfW(Phdr) segment;
        if (!read_exactly(fd, &segment, sizeof segment, header.e_phoff + i * sizeof segment))
            return false;
        if (segment.p_type != PT_INTERP)
            continue;
        char name[PATH_MAX];
        if (segment.p_filesz > sizeof name ||
            !read_exactly(fd, name, segment.p_filesz, segment.p_offset))
            return false;
        *loader = str_copy(arena, (Str){name, strnlen(name, segment.p_filesz)});
        break;
    }
    return true;
}

bool interpreter_find(Arena *arena, const char *program, Str *interpreter)
{
    *interpreter = (Str){0};
    int fd = open(program, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return false;
    char start[SCRIPT_HEAD_BYTES];
    ssize_t got = read(fd, start, sizeof start);
    Str line = {start, got > 0 ? (size_t)got : 0};
    bool is_known = true;
    if (str_consume(&line, STR("#!"))) {
        str_take_while(&line, char_is_blank);
        *interpreter = str_copy(arena, str_take_while(&line, is_in_script_name));
    } else {
        is_known = find_loader(arena, fd, interpreter);
    }
    close(fd);
    return is_known;
}
