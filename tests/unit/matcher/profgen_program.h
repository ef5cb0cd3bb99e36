/* A small binary that needs no file, for profgen's unit tests and fuzzers.
 *
 *   main   1000 push, mov          relay  1020 push, mov       leaf  1030 push, mov
 *          1004 nop    block 1            1024 nop   block 1         1034 nop  block 1
 *          1005 call   call 2             1025 pop                   1035 nop  inner's block 1,
 *          100a nop    block 3            1026 jmp   call 2          1036 nop    inlined at 2
 *          100b call * no probe           102b jmp *                 1037 pop
 *          100d lock                                                 1038 ret
 *          100e incl
 *          1010 jne
 *          1012 jmp
 */
#ifndef TESTS_UNIT_MATCHER_PROFGEN_PROGRAM_H
#define TESTS_UNIT_MATCHER_PROFGEN_PROGRAM_H
#include "base/bytes.h"
#include "base/file.h"
#include "matcher/ir/guid.h"
#include "matcher/profgen/binary.h"
#include "matcher/profgen/line_reader.h"

#include <sys/mman.h>
#include <unistd.h>

#define PROGRAM_BLOCK "\x80"
#define PROGRAM_CALL "\x82"
#define PROGRAM_EVENT "PERF_RECORD_MMAP2 7/7: [0x1000(0x1000) @ 0x1000 08:01 9 0]: r-xp /program\n"

/* `rest` is the numbers of probes and inlinees, then each probe's index, bits and step. */
static inline void program_add_body(Buf *section, const char *function, Str rest)
{
    bytes_add_u64(section, guid_of(str_from(function)));
    buf_add(section, rest);
}

static inline Str program_probes(Arena *arena)
{
    Buf section = buf_new(arena);
    program_add_body(&section, "main",
                     STR("\3\0\1" PROGRAM_BLOCK "\4\2" PROGRAM_CALL "\1\3" PROGRAM_BLOCK "\5"));
    program_add_body(&section, "relay", STR("\2\0\1" PROGRAM_BLOCK "\4\2" PROGRAM_CALL "\2"));
    program_add_body(&section, "leaf", STR("\1\1\1" PROGRAM_BLOCK "\4"));
    bytes_add_uleb(&section, 2);
    program_add_body(&section, "inner", STR("\1\0\1" PROGRAM_BLOCK "\1"));
    return buf_str(&section);
}

static inline Str program_probe_functions(Arena *arena)
{
    static const char *const names[] = {"main", "relay", "leaf", "inner"};
    Buf section = buf_new(arena);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        bytes_add_u64(&section, guid_of(str_from(names[i])));
        bytes_add_u64(&section, i + 1);
        bytes_add_uleb(&section, strlen(names[i]));
        buf_add_c(&section, names[i]);
    }
    return buf_str(&section);
}

/* Its probes are yet to be loaded. */
static inline Binary *program_new(Arena *arena, Diag *diag)
{
    Str code = STR("\x55\x48\x89\xe5\x90\xe8\x16\0\0\0\x90\xff\xd0\xf0\xff\0"
                   "\x75\xf2\xeb\xf0\xcc\xcc\xcc\xcc\xcc\xcc\xcc\xcc\xcc\xcc\xcc\xcc"
                   "\x55\x48\x89\xe5\x90\x5d\xe9\5\0\0\0\xff\xe0\xcc\xcc\xcc"
                   "\x55\x48\x89\xe5\x90\x90\x90\x5d\xc3");
    Subprogram functions[] = {{STR("main"), 0x1000, 0x1014},
                              {STR("relay"), 0x1020, 0x102d},
                              {STR("leaf"), 0x1030, 0x1039}};
    DwarfUnit *unit = NEW(arena, DwarfUnit); /* It has no lines. */
    *unit = (DwarfUnit){.file = NEW(arena, DwarfFile), .linked = unit};
    unit->file->arena = arena;
    Binary *binary = NEW(arena, Binary);
    Image *image = &binary->image;
    *image = (Image){.path = STR("program"),
                     .probes = program_probes(arena),
                     .probe_functions = program_probe_functions(arena)};
    vec_push(arena, &image->segments, (Segment){0x1000, 0x1000, code.len});
    vec_push(arena, &image->sections, (CodeSection){0x1000, code});
    for (const Subprogram *each = functions; each < functions + COUNT_OF(functions); each++)
        vec_push(arena, &image->symbols,
                 (Symbol){each->name, each->start, each->end - each->start, true, true});
    binary->uses_probes = true;
    for (size_t i = 0; i < COUNT_OF(functions); i++) {
        functions[i].unit = unit;
        vec_push(arena, &binary->dwarf.subprograms, functions[i]);
    }
    if (!binary_analyse(arena, binary, true, (Warnings){diag}))
        abort();
    return binary;
}

/* Opens text as if it were a file called "script". Close it with `lines_close`. */
static inline LineReader program_lines_of(Arena *arena, Str text, Diag *diag)
{
    int fd = memfd_create("script", 0);
    LineReader lines;
    if (fd < 0 || file_write_all(fd, text) != 0 ||
        !lines_open(arena, str_format(arena, "/proc/self/fd/%d", fd), &lines, diag))
        abort();
    close(fd);
    lines.path = STR("script");
    return lines;
}
#endif
