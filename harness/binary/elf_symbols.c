#include "harness/binary/elf_symbols.h"

#include "base/bytes.h"
#include "base/map.h"

#include <gelf.h>

#ifndef SHT_RELR
#define SHT_RELR 19
#endif

enum { VERSION_INDEX_MASK = 0x7fff, WORD_BYTES = 8 };

typedef struct {
    Arena *arena;
    ElfFile *file;
    Elf_Data *symbol_versions;
    IdMap version_names; /* Hashes, by index. */
} Reader;

/* A section with its header. */
typedef struct {
    Elf_Data *data;
    GElf_Shdr header;
} Table;

static Str name_in(const Reader *r, const Table *table, size_t offset)
{
    return str_from(elf_strptr(r->file->elf, table->header.sh_link, offset));
}

static void name_version(Reader *r, const Table *table, uint16_t index, size_t name)
{
    idmap_insert(r->arena, &r->version_names, index, NULL)->number =
        str_hash(name_in(r, table, name));
}

static void read_needed_versions(Reader *r, const Table *table)
{
    GElf_Verneed library = {.vn_next = 1};
    for (size_t at = 0; library.vn_next && gelf_getverneed(table->data, (int)at, &library);
         at += library.vn_next) {
        GElf_Vernaux version = {.vna_next = 1};
        for (size_t each = at + library.vn_aux; version.vna_next && each < table->data->d_size &&
                                                gelf_getvernaux(table->data, (int)each, &version);
             each += version.vna_next)
            name_version(r, table, version.vna_other, version.vna_name);
        if (library.vn_next >= table->data->d_size)
            return;
    }
}

static void read_defined_versions(Reader *r, const Table *table)
{
    GElf_Verdef version = {.vd_next = 1};
    GElf_Verdaux name;
    for (size_t at = 0; version.vd_next && at < table->data->d_size &&
                        gelf_getverdef(table->data, (int)at, &version);
         at += version.vd_next)
        if (gelf_getverdaux(table->data, (int)(at + version.vd_aux), &name))
            name_version(r, table, version.vd_ndx, name.vda_name);
}

static bool has_place(const Reader *r, const GElf_Sym *symbol)
{
    return symbol->st_shndx != SHN_UNDEF && symbol->st_shndx != SHN_ABS &&
           GELF_ST_TYPE(symbol->st_info) != STT_TLS && elf_file_holds(r->file, symbol->st_value);
}

static void add_symbol(Reader *r, Str name, const GElf_Sym *symbol, uint32_t scope)
{
    unsigned type = GELF_ST_TYPE(symbol->st_info);
    bool is_function = type == STT_FUNC || type == STT_GNU_IFUNC;
    if (has_place(r, symbol) && name.len > 0 && (is_function || symbol->st_size > 0))
        vec_push(r->arena, &r->file->symbols,
                 (Symbol){name, (uint32_t)symbol->st_value,
                          (uint32_t)MIN_OF(symbol->st_size, ELF_MAX_ADDRESS), scope, is_function});
}

/* The linker makes a hidden symbol local, and lists it after whatever file came last. */
static void read_symbols(Reader *r, const Table *table)
{
    GElf_Sym symbol;
    uint32_t source_file = 0;
    for (int i = 0; gelf_getsym(table->data, i, &symbol); i++) {
        Str name = name_in(r, table, symbol.st_name);
        bool is_static = GELF_ST_BIND(symbol.st_info) == STB_LOCAL &&
                         GELF_ST_VISIBILITY(symbol.st_other) == STV_DEFAULT;
        if (GELF_ST_TYPE(symbol.st_info) == STT_FILE)
            source_file = (uint32_t)str_hash(name);
        else
            add_symbol(r, name, &symbol, is_static ? source_file : 0);
    }
}

static SharedSymbol describe_shared(const Reader *r, Str name, const GElf_Sym *symbol, int index)
{
    GElf_Versym version = 0;
    gelf_getversym(r->symbol_versions, index, &version);
    const IdEntry *version_name = idmap_find(&r->version_names, version & VERSION_INDEX_MASK);
    bool is_defined = symbol->st_shndx != SHN_UNDEF, is_placed = has_place(r, symbol);
    bool has_version = (version & VERSION_INDEX_MASK) > VER_NDX_GLOBAL && version_name;
    const uint64_t fields[] = {has_version ? version_name->number : 0,
                               version & ~(unsigned)VERSION_INDEX_MASK,
                               str_hash(name),
                               symbol->st_info,
                               symbol->st_other,
                               is_defined && !is_placed ? symbol->st_value : 0,
                               GELF_ST_TYPE(symbol->st_info) == STT_OBJECT ? symbol->st_size : 0};
    return (SharedSymbol){name,
                          str_hash((Str){(const char *)fields, sizeof fields}),
                          (uint32_t)fields[0],
                          is_placed ? (uint32_t)symbol->st_value : 0,
                          is_defined,
                          !is_defined && !has_version && !r->file->is_program &&
                              GELF_ST_BIND(symbol->st_info) == STB_GLOBAL};
}

static void read_shared_symbols(Reader *r, const Table *table)
{
    GElf_Sym symbol;
    for (int i = 0; gelf_getsym(table->data, i, &symbol); i++) {
        Str name = name_in(r, table, symbol.st_name);
        vec_push(r->arena, &r->file->shared, describe_shared(r, name, &symbol, i));
        if (r->file->is_stripped)
            add_symbol(r, name, &symbol, 0);
    }
}

static const char *add_relocation(Reader *r, uint64_t at, uint64_t info, int64_t addend)
{
    uint64_t type = GELF_R_TYPE(info), shared = GELF_R_SYM(info);
    const Section *section = elf_file_section_at(r->file, at);
    if (type == R_X86_64_NONE)
        return NULL;
    if (!section || (shared > 0 && shared >= r->file->shared.len))
        return ELF_IS_DAMAGED;
    if (section->is_constant)
        return "the loader writes to its code or constants";
    bool is_own = (type == R_X86_64_RELATIVE || type == R_X86_64_IRELATIVE) &&
                  elf_file_holds(r->file, (uint64_t)addend);
    vec_push(r->arena, &r->file->relocations,
             (Pointer){(uint32_t)at, is_own ? (uint32_t)addend : 0, (uint32_t)shared, WORD_BYTES,
                       .type = (uint16_t)type, .addend = is_own ? 0 : addend});
    return NULL;
}

static const char *read_relocations(Reader *r, const Table *table)
{
    const char *obstacle = NULL;
    GElf_Rela entry;
    vec_reserve(r->arena, &r->file->relocations, table->data->d_size / sizeof entry);
    for (int i = 0; !obstacle && gelf_getrela(table->data, i, &entry); i++)
        obstacle = add_relocation(r, entry.r_offset, entry.r_info, entry.r_addend);
    return obstacle;
}

static const char *add_packed_relocation(Reader *r, uint64_t at)
{
    ByteCursor place = bytes_cursor(elf_file_bytes_at(r->file, at));
    return add_relocation(r, at, R_X86_64_RELATIVE, (int64_t)bytes_take_u64(&place));
}

/* An even word is a place. An odd one has a bit for each of the 63 places that follow. */
static const char *read_packed_relocations(Reader *r, const Table *table)
{
    const char *obstacle = NULL;
    ByteCursor in = bytes_cursor((Str){table->data->d_buf, table->data->d_size});
    for (uint64_t next = 0; in.rest.len > 0 && !obstacle;) {
        uint64_t word = bytes_take_u64(&in);
        if (word % 2 == 0) {
            obstacle = add_packed_relocation(r, word);
            next = word + WORD_BYTES;
            continue;
        }
        for (unsigned bit = 1; bit < 64 && !obstacle; bit++, next += WORD_BYTES)
            if (word >> bit & 1)
                obstacle = add_packed_relocation(r, next);
    }
    return obstacle;
}

/* Finds the next section of this type after `*at`. Only the full symbol table is not loaded. */
static bool next_table(const Reader *r, uint32_t type, Elf_Scn **at, Table *table)
{
    while ((*at = elf_nextscn(r->file->elf, *at)))
        if (gelf_getshdr(*at, &table->header) && table->header.sh_type == type &&
            (type == SHT_SYMTAB || (table->header.sh_flags & SHF_ALLOC)) &&
            (table->data = elf_getdata(*at, NULL)))
            return true;
    return false;
}

static bool find_table(const Reader *r, uint32_t type, Table *table)
{
    return next_table(r, type, &(Elf_Scn *){NULL}, table);
}

static int symbols_by_address(const void *a, const void *b)
{
    const Symbol *first = a, *second = b;
    int order = ORDER_OF(first->address, second->address);
    return order ? order : str_compare(first->name, second->name);
}

const char *elf_symbols_read(Arena *arena, ElfFile *file)
{
    enum { SHT_ANDROID_RELA = 0x60000002 };
    Reader r = {arena, file};
    Table table;
    if (find_table(&r, SHT_REL, &table) || find_table(&r, SHT_ANDROID_RELA, &table))
        return "its relocations are in an unusual form";
    if (find_table(&r, SHT_GNU_versym, &table))
        r.symbol_versions = table.data;
    if (find_table(&r, SHT_GNU_verneed, &table))
        read_needed_versions(&r, &table);
    if (find_table(&r, SHT_GNU_verdef, &table))
        read_defined_versions(&r, &table);
    file->is_stripped = !find_table(&r, SHT_SYMTAB, &table);
    if (!file->is_stripped)
        read_symbols(&r, &table);
    if (find_table(&r, SHT_DYNSYM, &table))
        read_shared_symbols(&r, &table);
    vec_sort(&file->symbols, symbols_by_address);
    const char *obstacle = NULL;
    for (Elf_Scn *at = NULL; !obstacle && next_table(&r, SHT_RELA, &at, &table);)
        obstacle = read_relocations(&r, &table);
    for (Elf_Scn *at = NULL; !obstacle && next_table(&r, SHT_RELR, &at, &table);)
        obstacle = read_packed_relocations(&r, &table);
    return obstacle;
}
