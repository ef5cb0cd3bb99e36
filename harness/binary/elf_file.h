/* What is loaded of an x86-64 program or shared library: its sections, symbols and relocations.
 * An address is as linked, before the loader adds its bias. All of it borrows from the file. */
#ifndef HARNESS_BINARY_ELF_FILE_H
#define HARNESS_BINARY_ELF_FILE_H
#include "base/str.h"

#include <libelf.h>

/* So that a 32-bit distance reaches from any address to the probes. */
enum { ELF_MAX_ADDRESS = 0x3f000000 };

typedef enum {
    SECTION_CODE,
    SECTION_STUBS,   /* The procedure linkage table. */
    SECTION_OBJECTS, /* Variables and constants that lie together by chance. */
    SECTION_SLOTS,   /* The global offset table. */
    SECTION_TABLES,  /* For the loader and the unwinder; read here for what they mean. */
    SECTION_OTHER,   /* May be used whole, and with no reference to it. */
} SectionKind;

typedef struct {
    Str name;
    Str bytes; /* Empty if the loader fills it with zeros. */
    uint32_t address, size;
    SectionKind kind;
    bool is_constant;
} Section;

typedef struct {
    Str name;
    uint32_t address, size;
    uint32_t scope; /* A hash of the source file's name, for a local one. */
    bool is_function;
} Symbol;

typedef struct {
    Str name;
    uint64_t hash;    /* Of all but its address. */
    uint32_t version; /* A hash. */
    uint32_t address; /* 0 unless it names a place in this file. */
    bool is_defined;
    bool may_be_missing; /* The linker need not have seen a definition, and loading needs one. */
} SharedSymbol;

/* A place in data that holds an address. */
typedef struct {
    uint32_t at;
    uint32_t target; /* Or 0. */
    uint32_t shared; /* The index of the shared symbol that it names, or 0. */
    uint8_t bytes;
    bool is_of_switch;
    uint16_t type;
    int64_t addend; /* Unless that is the target. */
} Pointer;
typedef VEC(Pointer) Pointers;

/* The one executable segment. */
typedef struct {
    uint64_t address, offset, size;
} CodeSegment;

typedef struct {
    Elf *elf;
    VEC(Section) sections; /* By address. */
    VEC(Symbol) symbols;   /* Those with a place, by address and then by name. */
    VEC(SharedSymbol) shared;
    Pointers relocations;
    VEC(uint32_t) entry_points;
    CodeSegment code;
    uint32_t start, end, dynamic_address;
    uint64_t loading_hash; /* Of all else that the loader acts on. */
    bool is_at_fixed_address, is_stripped, is_program;
} ElfFile;

/* Returns NULL, or why the file cannot be understood. Call `elf_file_close` either way. */
const char *elf_file_open(Arena *arena, Str bytes, ElfFile *file);
void elf_file_close(ElfFile *file);

/* NULL if the address is in no section. */
const Section *elf_file_section_at(const ElfFile *file, uint64_t address);
/* From the address to the end of its section. */
Str elf_file_bytes_at(const ElfFile *file, uint64_t address);

static inline bool elf_file_holds(const ElfFile *file, uint64_t address)
{
    return address >= file->start && address <= file->end;
}

/* Whether the loaded data of an ELF file has `name` as a C string or as the end of one; for any
 * other file, whether it is in the bytes at all. The names of shared symbols count if asked for. */
bool elf_file_mentions(Str bytes, Str name, bool counts_symbols);
#endif
