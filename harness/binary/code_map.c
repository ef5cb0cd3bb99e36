/* Resolves every address to a piece and an offset in it, and puts the map together. */
#include "harness/binary/code_map.h"

#include "base/bytes.h"
#include "base/machine.h"
#include "base/map.h"
#include "harness/binary/pieces.h"
#include "harness/binary/probes.h"

#include <stdatomic.h>

enum {
    BYTES_PER_THREAD = 1 << 20,
    BLOCK_BYTES = 256,
    /* A compiler may turn `table[i - 97]` into an address before the table, which then seems to be
     * in the middle of another object. These say how far on the real one may start. Linkers merge
     * strings, so a pointer to the middle of one is ordinary. */
    REACH = 1024,
    REACH_OF_STRING_TAIL = 16,
    REACH_OF_INDEXED_START = 64, /* `table[i - 1]` may be just where a small object starts. */
    MIN_TABLE_BYTES = 9,         /* A smaller object is hardly ever walked through. */
};

typedef struct {
    MapBuilder *builder;
    size_t count;     /* Of the pieces. The shared symbols follow, and then the headers. */
    Piece **pieces;   /* Code and data, by address. */
    uint32_t *starts; /* Their addresses, and one that is past all. */
    uint32_t *first_in_block;
    atomic_bool *is_entered_early; /* In the bytes that a probe would take. */
} Linker;

/* Gathers one part's links, and in the workspace's bytes what goes into its hash. */
typedef struct {
    const Linker *linker;
    Workspace *workspace;
} LinkList;

static void order_pieces(Linker *l)
{
    MapBuilder *builder = l->builder;
    Pieces *code = &builder->code, *data = &builder->data;
    l->count = code->len + data->len;
    l->pieces = NEW_ARRAY(builder->arena, Piece *, l->count);
    l->starts = NEW_ARRAY(builder->arena, uint32_t, l->count + 1);
    l->is_entered_early = NEW_ARRAY(builder->arena, atomic_bool, l->count);
    for (size_t c = 0, d = 0, i = 0; i < l->count; i++) {
        bool is_code =
            d == data->len || (c < code->len && code->items[c].address < data->items[d].address);
        l->pieces[i] = is_code ? &code->items[c++] : &data->items[d++];
        l->starts[i] = l->pieces[i]->address;
    }
    l->starts[l->count] = UINT32_MAX;
    size_t blocks = builder->file.end / BLOCK_BYTES + 1;
    l->first_in_block = NEW_ARRAY(builder->arena, uint32_t, blocks);
    for (uint32_t block = 0, index = 0; block < blocks; block++) {
        while (l->starts[index + 1] <= block * BLOCK_BYTES)
            index++;
        l->first_in_block[block] = index;
    }
}

/* The last piece that starts at or before the address, or else the first. */
static uint32_t find_piece(const Linker *l, uint32_t address)
{
    uint32_t index = l->first_in_block[MIN_OF(address, l->builder->file.end) / BLOCK_BYTES];
    while (index + 1 < l->count && l->starts[index + 1] <= address)
        index++;
    return index;
}

static LinkList begin_links(const Linker *l, unsigned thread, uint64_t hash)
{
    Workspace *workspace = &l->builder->workspaces[thread];
    workspace->bytes.len = workspace->links.len = 0;
    bytes_add_u64(&workspace->bytes, hash);
    return (LinkList){l, workspace};
}

static void add_link(LinkList list, size_t part, bool is_marked, uint32_t offset)
{
    Workspace *workspace = list.workspace;
    vec_push(&workspace->arena, &workspace->links, (Link)(2 * part + is_marked));
    buf_add(&workspace->bytes, (Str){(const char *)&offset, sizeof offset});
}

static void add_guess(LinkList list, size_t data)
{
    add_link(list, data, true, 0);
}

static void link_to_piece(LinkList list, uint32_t index, uint32_t address)
{
    const Linker *l = list.linker;
    uint32_t offset = address - l->starts[index];
    if (offset > 0 && offset < PROBE_BYTES)
        atomic_store_explicit(&l->is_entered_early[index], true, memory_order_relaxed);
    add_link(list, index, offset == 0 && piece_is_code(l->pieces[index]), offset);
}

static void link_to_address(LinkList list, uint32_t address)
{
    link_to_piece(list, find_piece(list.linker, address), address);
}

/* The bytes, if the instruction reads a constant that has no name. Such constants are pooled, so
 * they belong to each function that reads them and not to their neighbours. */
static Str find_pooled_constant(const Piece *piece, Reference reference)
{
    const Section *section = piece->section;
    bool is_in_padding = reference.target - piece->address >= piece->size;
    if (section->kind != SECTION_OBJECTS || !section->is_constant ||
        (!is_in_padding && (piece->symbol || piece->pointer_count > 0)))
        return (Str){0};
    return str_head(str_skip(section->bytes, reference.target - section->address),
                    reference.read_bytes);
}

static uint32_t reach_of(const Piece *piece, Reference reference)
{
    bool is_cluster = piece->kind == PIECE_OBJECT && !piece->symbol;
    if (reference.target == piece->address && !is_cluster)
        return reference.use == PLACE_IS_INDEXED ? REACH_OF_INDEXED_START : 0;
    if (reference.use == PLACE_IS_INDEXED)
        return REACH;
    /* Code points to the middle of a table of virtual functions as a matter of course. */
    if (piece_is_code(piece) ||
        (piece->symbol && str_starts_with(piece->symbol->name, STR("_ZTV"))))
        return 0;
    return piece->kind == PIECE_STRING ? REACH_OF_STRING_TAIL : REACH;
}

static void link_to_neighbours(LinkList list, uint32_t index, Reference reference)
{
    const Linker *l = list.linker;
    uint32_t limit = reference.target + reach_of(l->pieces[index], reference);
    for (index++; l->starts[index] <= limit; index++) {
        const Piece *piece = l->pieces[index];
        bool is_indexable = piece->kind == PIECE_OBJECT ||
                            (piece->kind == PIECE_STRING && reference.use == PLACE_IS_INDEXED);
        if (is_indexable && piece->section->kind == SECTION_OBJECTS && piece->section->bytes.len)
            add_guess(list, index);
    }
}

/* Code that goes through a table backwards may name only its end, where the next piece starts. */
static void link_to_table_before(LinkList list, uint32_t index, Reference reference)
{
    if (index == 0 || (reference.is_handed_on && list.linker->pieces[index]->kind == PIECE_STRING))
        return;
    const Piece *table = list.linker->pieces[index - 1];
    if (table->kind == PIECE_OBJECT && table->symbol && table->size >= MIN_TABLE_BYTES &&
        table->section->bytes.len > 0 && table->address + table->size == reference.target &&
        !piece_is_of_class(table))
        add_guess(list, index - 1);
}

static void link_reference(LinkList list, Reference reference)
{
    const Linker *l = list.linker;
    if (reference.is_outside)
        return;
    uint32_t index = find_piece(l, reference.target);
    if (reference.use != PLACE_IS_READ) {
        link_to_piece(list, index, reference.target);
        if (!l->builder->file.is_stripped) {
            link_to_table_before(list, index, reference);
            link_to_neighbours(list, index, reference);
        }
        return;
    }
    Str constant =
        reference.read_bytes ? find_pooled_constant(l->pieces[index], reference) : (Str){0};
    buf_add(&list.workspace->bytes, constant);
    if (constant.len == 0)
        link_to_piece(list, index, reference.target);
    /* One instruction may read the end of an object and the start of the next. */
    while (constant.len < reference.read_bytes &&
           l->starts[++index] < reference.target + reference.read_bytes)
        add_link(list, index, false, 0);
}

static void link_data(LinkList list, const Piece *piece)
{
    Buf *meaning = &list.workspace->bytes;
    Str bytes = piece_bytes(piece);
    size_t done = 0;
    for (size_t i = 0; i < piece->pointer_count; i++) {
        const Pointer *pointer = &piece->pointers[i];
        size_t at = pointer->at - piece->address;
        const uint64_t fields[] = {str_hash(str_slice(bytes, done, at)), at, pointer->type,
                                   (uint64_t)pointer->addend};
        buf_add(meaning, (Str){(const char *)fields, sizeof fields});
        if (pointer->shared)
            add_link(list, list.linker->count + pointer->shared, false, 0);
        else if (pointer->target)
            link_to_address(list, pointer->target);
        done = at + pointer->bytes;
    }
    /* Without a symbol, zeros at the end cannot be told from padding. */
    Str rest = str_skip(bytes, done);
    while (rest.len > 0 && rest.ptr[rest.len - 1] == 0)
        rest.len--;
    bytes_add_u64(meaning, str_hash(rest));
    bytes_add_u64(meaning,
                  piece->symbol || piece->section->kind == SECTION_OTHER ? piece->size : 0);
    bytes_add_u64(meaning, piece->section->is_constant);
}

static void end_links(LinkList list, Piece *piece)
{
    Workspace *workspace = list.workspace;
    size_t bytes = workspace->links.len * sizeof(Link);
    piece->hash = str_hash(buf_str(&workspace->bytes));
    piece->link_count = (uint32_t)workspace->links.len;
    if (bytes > 0)
        piece->links =
            memcpy(arena_alloc_raw(&workspace->arena, bytes), workspace->links.items, bytes);
}

static void link_piece(void *context, unsigned thread, size_t index)
{
    const Linker *l = context;
    Piece *piece = l->pieces[index];
    LinkList list = begin_links(l, thread, piece->hash);
    for (size_t i = 0; i < piece->reference_count; i++)
        link_reference(list, piece->references[i]);
    if (!piece_is_code(piece) && piece->kind != PIECE_INERT)
        link_data(list, piece);
    end_links(list, piece);
}

/* Gives a piece without an address for each shared symbol, and one for the headers. */
static Piece *link_symbols_and_headers(const Linker *l)
{
    const ElfFile *file = &l->builder->file;
    Piece *pieces = NEW_ARRAY(l->builder->arena, Piece, file->shared.len + 1), *piece = pieces;
    vec_each (symbol, &file->shared) {
        LinkList list = begin_links(l, 0, symbol->hash);
        if (symbol->address)
            link_to_address(list, symbol->address);
        end_links(list, piece++);
    }
    LinkList list = begin_links(l, 0, file->loading_hash);
    vec_each (address, &file->entry_points)
        link_to_address(list, *address);
    end_links(list, piece);
    return pieces;
}

static Str name_of(const Piece *piece)
{
    bool is_whole = piece->section->kind == SECTION_OTHER || piece->kind == PIECE_INERT;
    return piece->symbol ? piece->symbol->name : is_whole ? piece->section->name : (Str){0};
}

typedef struct {
    Part *parts;
    Link *links;
    char *names;
    CodeMapHeader sizes; /* So far. */
} Writer;

/* With no arrays yet, it only counts. */
static void write_part(Writer *w, Part part, const Piece *piece, Str name)
{
    CodeMapHeader *sizes = &w->sizes;
    if (w->parts) {
        part.hash = piece->hash;
        part.name = name.len > 0 ? (uint32_t)sizes->name_bytes : 0;
        part.first_link = (uint32_t)sizes->link_count;
        part.link_count = piece->link_count;
        w->parts[sizes->part_count] = part;
        if (piece->link_count > 0)
            memcpy(w->links + part.first_link, piece->links, piece->link_count * sizeof(Link));
        if (name.len > 0)
            *(char *)mempcpy(w->names + part.name, name.ptr, name.len) = '\0';
    }
    sizes->part_count++;
    sizes->link_count += piece->link_count;
    sizes->name_bytes += name.len + (name.len > 0);
}

static void write_parts(const Linker *l, const Piece *others, Writer *w)
{
    w->sizes = (CodeMapHeader){.name_bytes = 1};
    for (size_t i = 0; i < l->count; i++) {
        const Piece *piece = l->pieces[i];
        write_part(w,
                   (Part){.address = piece->address,
                          .scope = piece->symbol ? piece->symbol->scope : 0,
                          .kind = piece_is_code(piece) ? PART_CODE : PART_DATA,
                          .is_probed = piece->may_be_probed && !l->is_entered_early[i],
                          .is_root = piece->is_root,
                          .is_table = piece->is_table},
                   piece, name_of(piece));
    }
    vec_each (symbol, &l->builder->file.shared)
        write_part(w,
                   (Part){.scope = symbol->version,
                          .kind = symbol->is_defined ? PART_EXPORT : PART_IMPORT,
                          .is_root = symbol->may_be_missing},
                   others++, symbol->name);
    write_part(w, (Part){.kind = PART_HEADERS, .is_root = true}, others, STR("headers"));
}

static const char *assemble(Arena *arena, const Linker *l, const Piece *others, CodeMap *map)
{
    const ElfFile *file = &l->builder->file;
    Writer w = {0};
    write_parts(l, others, &w);
    CodeMapHeader header = {w.sizes.part_count,
                            l->builder->texts.len,
                            w.sizes.link_count,
                            l->builder->reaches.len,
                            w.sizes.name_bytes,
                            l->builder->unowned_hash,
                            file->code,
                            file->dynamic_address,
                            file->is_at_fixed_address,
                            file->is_stripped};
    if (header.link_count > UINT32_MAX || header.name_bytes > UINT32_MAX)
        return "it has too many symbols or references";
    size_t size = sizeof header + header.part_count * sizeof(Part) +
                  header.text_count * sizeof(uint64_t) + header.link_count * sizeof(Link) +
                  header.reach_count * sizeof(Reach) + header.name_bytes;
    char *bytes = arena_alloc_raw(arena, size);
    arena_will_fill(bytes, size);
    memcpy(bytes, &header, sizeof header);
    *map = code_map_view((Str){bytes, size});
    w = (Writer){(Part *)map->parts, (Link *)map->links, (char *)map->names};
    w.names[0] = '\0';
    if (header.text_count > 0)
        memcpy((void *)map->texts, l->builder->texts.items, header.text_count * sizeof(uint64_t));
    if (header.reach_count > 0)
        memcpy((void *)map->reaches, l->builder->reaches.items, header.reach_count * sizeof(Reach));
    write_parts(l, others, &w);
    return NULL;
}

static const char *build(Arena *arena, MapBuilder *builder, CodeMap *map)
{
    const char *obstacle = pieces_find_code(builder);
    if (obstacle || builder->code.len == 0)
        return obstacle ? obstacle : "it has no code";
    pieces_find_pointers(builder);
    pieces_find_data(builder);
    pieces_find_reaches(builder);
    Linker linker = {builder};
    order_pieces(&linker);
    parallel_for(linker.count, builder->threads, link_piece, &linker);
    return assemble(arena, &linker, link_symbols_and_headers(&linker), map);
}

const char *code_map_build(Arena *arena, const Libraries *libraries, Str file, CodeMap *map)
{
    Arena scratch = {0};
    MapBuilder builder = {&scratch, libraries};
    const char *obstacle = elf_file_open(&scratch, file, &builder.file);
    size_t worthwhile = MIN_OF(builder.file.code.size / BYTES_PER_THREAD + 1, PARALLEL_MAX_THREADS);
    builder.threads = worthwhile > 1 ? MIN_OF((unsigned)worthwhile, machine_processors()) : 1;
    for (unsigned i = 0; i < builder.threads; i++) {
        Workspace *workspace = &builder.workspaces[i];
        workspace->decoder = decoder_new(&workspace->arena, libraries);
        workspace->bytes = buf_new(&workspace->arena);
    }
    if (!obstacle)
        obstacle = build(arena, &builder, map);
    for (unsigned i = 0; i < builder.threads; i++)
        arena_free(&builder.workspaces[i].arena);
    elf_file_close(&builder.file);
    arena_free(&scratch);
    return obstacle;
}

CodeMap code_map_view(Str bytes)
{
    CodeMap map = {bytes};
    memcpy(&map.header, bytes.ptr, sizeof map.header);
    map.parts = (const Part *)(bytes.ptr + sizeof map.header);
    map.texts = (const uint64_t *)(map.parts + map.header.part_count);
    map.links = (const Link *)(map.texts + map.header.text_count);
    map.reaches = (const Reach *)(map.links + map.header.link_count);
    map.names = (const char *)(map.reaches + map.header.reach_count);
    return map;
}
