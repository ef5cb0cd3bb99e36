/* Cuts the data into objects. A symbol gives one exactly. Between symbols, only a string or the
 * table of a switch is known to end where it seems to; all else that lies together is one piece,
 * since a pointer to one end of it may be moved to the other. */
#include "harness/binary/pieces.h"

#include "base/map.h"

enum {
    SLOT_BYTES = 8,
    MAX_PADDING_BYTES = 63,
    /* Shorter text than these is too often a small number: one that zeros follow, and one that is
     * among other data. */
    MIN_PADDED_STRING = 8,
    MIN_STRING_AMONG_DATA = 4,
};

typedef struct {
    MapBuilder *builder;
    const Section *section;
    size_t pointer; /* The first that is in no piece yet. */
    Buf unowned;
} Cutter;

static Str bytes_between(const Cutter *c, uint32_t start, uint32_t end)
{
    return str_slice(c->section->bytes, start - c->section->address, end - c->section->address);
}

static bool is_zeros(const Cutter *c, uint32_t start, uint32_t end)
{
    Str bytes = bytes_between(c, start, end);
    return bytes.len == 0 ||
           (bytes.ptr[0] == 0 && memcmp(bytes.ptr, bytes.ptr + 1, bytes.len - 1) == 0);
}

static int compare_with_pointer(const void *address, const void *pointer)
{
    return ORDER_OF(*(const uint32_t *)address, ((const Pointer *)pointer)->at);
}

/* The first pointer that is in no piece yet, if it lies below `end`. */
static const Pointer *peek_pointer(const Cutter *c, uint32_t end)
{
    const Pointers *pointers = &c->builder->pointers;
    return c->pointer < pointers->len && pointers->items[c->pointer].at < end
               ? &pointers->items[c->pointer]
               : NULL;
}

/* Constants that are only pooled belong to the instructions that read them. */
static bool is_table(const Cutter *c, const Piece *piece)
{
    Str bytes = piece_bytes(piece);
    if (piece->kind != PIECE_OBJECT || c->section->kind != SECTION_OBJECTS ||
        c->builder->file.is_stripped || piece_is_of_class(piece))
        return false;
    if (piece->symbol || piece->pointer_count > 0)
        return bytes.len > 0;
    for (uint32_t i = 0; i < bytes.len; i++)
        if (bytes.ptr[i] && !address_set_has(c->builder->read, piece->address + i))
            return true;
    return false;
}

static void add_piece(Cutter *c, uint32_t start, uint32_t end, PieceKind kind, const Symbol *symbol)
{
    bool is_root = c->section->kind == SECTION_OTHER ||
                   (c->builder->file.is_stripped && c->section->kind == SECTION_OBJECTS &&
                    kind != PIECE_TABLE);
    while (peek_pointer(c, start))
        c->pointer++;
    Piece piece = {start,
                   end - start,
                   kind,
                   .is_root = is_root,
                   .section = c->section,
                   .symbol = symbol,
                   .pointers = peek_pointer(c, end)};
    for (; peek_pointer(c, end); c->pointer++)
        piece.pointer_count++;
    piece.is_table = is_table(c, &piece);
    vec_push(c->builder->arena, &c->builder->data, piece);
}

static uint32_t next_taken(const Cutter *c, uint32_t address, uint32_t limit)
{
    return address_set_next(c->builder->taken, address + 1, limit);
}

/* Where the table of a switch that starts at `start` ends, with its padding; else 0. */
static uint32_t find_table_end(const Cutter *c, uint32_t start, uint32_t limit)
{
    const Pointers *pointers = &c->builder->pointers;
    if (!c->section->is_constant || pointers->len == 0)
        return 0;
    const Pointer *entry =
        bsearch(&start, pointers->items, pointers->len, sizeof *entry, compare_with_pointer);
    if (!entry)
        return 0;
    uint32_t at = start, end = next_taken(c, start, limit);
    for (; entry < pointers->items + pointers->len && entry->at == at && at < end &&
           (entry->bytes < SLOT_BYTES || entry->is_of_switch);
         entry++)
        at += entry->bytes;
    if (at == start || at > end)
        return 0;
    return is_zeros(c, at, end)                                     ? end
           : entry[-1].is_of_switch && entry[-1].bytes < SLOT_BYTES ? at
                                                                    : 0;
}

/* The same for a string of at least `least` characters. Others may be tails of it. */
static uint32_t find_string_end(const Cutter *c, uint32_t start, uint32_t limit, size_t least)
{
    if (!c->section->is_constant || c->builder->file.is_stripped)
        return 0;
    size_t length = pieces_measure_string(bytes_between(c, start, limit));
    if (length == STR_NOT_FOUND || length < least)
        return 0;
    uint32_t nul = start + (uint32_t)length, end = next_taken(c, nul, limit);
    bool may_be_padded =
        length >= MIN_PADDED_STRING || end == limit ||
        pieces_measure_string(bytes_between(c, end, limit)) + 1 > MIN_PADDED_STRING ||
        find_table_end(c, end, limit);
    return end == nul + 1 || (may_be_padded && is_zeros(c, nul, end)) ? end : 0;
}

static void note_run(Cutter *c, Str run, bool is_owned)
{
    Arena *arena = c->builder->arena;
    bool is_text =
        run.len > 1 && str_take_while(&(Str){run.ptr, run.len}, pieces_is_text).len == run.len;
    if (is_text)
        vec_push(arena, &c->builder->texts,
                 (str_hash(run) & ~TEXT_IS_UNOWNED) | (is_owned ? 0 : TEXT_IS_UNOWNED));
    else if (!is_owned)
        buf_add(&c->unowned, run);
}

/* What nothing is seen to reach may be reached in a way that is not understood, so it is kept
 * track of. Zeros, pointers and what an instruction reads are left out. */
static void note_nameless(Cutter *c, uint32_t start, uint32_t end, bool is_owned)
{
    Str bytes = c->builder->file.is_stripped ? (Str){0} : bytes_between(c, start, end);
    const Pointers *pointers = &c->builder->pointers;
    for (size_t i = 0, first = 0, next = c->pointer; bytes.len > 0 && i <= bytes.len; i++) {
        uint32_t at = start + (uint32_t)i;
        while (next < pointers->len && pointers->items[next].at + pointers->items[next].bytes <= at)
            next++;
        bool is_pointer = next < pointers->len && pointers->items[next].at <= at;
        if (i < bytes.len && bytes.ptr[i] && !is_pointer && !address_set_has(c->builder->read, at))
            continue;
        note_run(c, str_slice(bytes, first, i), is_owned);
        first = i + 1;
    }
}

/* From `start` to the next string or table. Returns where that is. */
static uint32_t add_cluster(Cutter *c, uint32_t start, uint32_t limit)
{
    uint32_t at = start;
    do {
        uint32_t next = next_taken(c, at, limit);
        size_t length = c->section->is_constant && !c->builder->file.is_stripped
                            ? pieces_measure_string(bytes_between(c, at, next))
                            : STR_NOT_FOUND;
        bool is_string = length != STR_NOT_FOUND && length >= MIN_STRING_AMONG_DATA;
        uint32_t owned_end = !address_set_has(c->builder->taken, at) ? at
                             : is_string                             ? at + (uint32_t)length
                                                                     : next;
        note_nameless(c, at, owned_end, true);
        note_nameless(c, owned_end, next, false);
        at = next;
    } while (at < limit && !find_table_end(c, at, limit) &&
             !find_string_end(c, at, limit, MIN_STRING_AMONG_DATA));
    add_piece(c, start, at, PIECE_OBJECT, NULL);
    return at;
}

static void add_nameless(Cutter *c, uint32_t start, uint32_t limit)
{
    /* Padding is left to the piece before it, whose end a pointer may mark. */
    uint32_t first = address_set_next(c->builder->taken, start, limit);
    if (start > c->section->address && first - start <= MAX_PADDING_BYTES &&
        is_zeros(c, start, first) && !peek_pointer(c, first))
        start = first;
    while (start < limit) {
        bool is_taken = address_set_has(c->builder->taken, start);
        uint32_t end = is_taken ? find_table_end(c, start, limit) : 0;
        if (end) {
            add_piece(c, start, end, PIECE_TABLE, NULL);
        } else if (is_taken && (end = find_string_end(c, start, limit, 0))) {
            note_nameless(c, start, end, true);
            add_piece(c, start, end, PIECE_STRING, NULL);
        } else {
            end = add_cluster(c, start, limit);
        }
        start = end;
    }
}

/* Objects that overlap are one piece. */
static void cut_objects(Cutter *c)
{
    const ElfFile *file = &c->builder->file;
    uint32_t at = c->section->address, limit = at + c->section->size;
    for (size_t i = 0; i < file->symbols.len;) {
        const Symbol *symbol = &file->symbols.items[i++];
        if (symbol->address < at || symbol->address >= limit || symbol->size == 0)
            continue;
        add_nameless(c, at, symbol->address);
        at = symbol->address + symbol->size;
        for (; i < file->symbols.len && file->symbols.items[i].address < MIN_OF(at, limit); i++)
            at = MAX_OF(at, file->symbols.items[i].address + file->symbols.items[i].size);
        at = MIN_OF(at, limit);
        add_piece(c, symbol->address, at, PIECE_OBJECT, symbol);
    }
    add_nameless(c, at, limit);
}

void pieces_find_data(MapBuilder *builder)
{
    Cutter c = {builder, .unowned = buf_new(builder->arena)};
    vec_each (section, &builder->file.sections) {
        uint32_t start = section->address, end = start + section->size;
        c.section = section;
        if (section->kind == SECTION_OBJECTS)
            cut_objects(&c);
        else if (section->kind == SECTION_SLOTS)
            for (; start < end; start += SLOT_BYTES)
                add_piece(&c, start, MIN_OF(start + SLOT_BYTES, end), PIECE_OBJECT, NULL);
        else if (section->kind > SECTION_STUBS)
            add_piece(&c, start, end, section->kind == SECTION_TABLES ? PIECE_INERT : PIECE_OBJECT,
                      NULL);
    }
    builder->unowned_hash = str_hash(buf_str(&c.unowned));
}
