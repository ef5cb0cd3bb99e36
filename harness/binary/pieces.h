/* The steps of `code_map_build`, and what they hand each other. A piece is a part with an address,
 * while it is being worked out. */
#ifndef HARNESS_BINARY_PIECES_H
#define HARNESS_BINARY_PIECES_H
#include "base/buf.h"
#include "harness/binary/code_map.h"
#include "harness/binary/decoder.h"
#include "harness/binary/frames.h"
#include "harness/os/parallel.h"

/* An address in an instruction. */
typedef struct {
    uint32_t target;
    uint8_t use;        /* A PlaceUse. */
    uint8_t read_bytes; /* For PLACE_IS_READ; 0 for a branch. */
    /* It goes as it is to a call or to the caller, with no loop on the way. */
    bool is_handed_on;
    bool is_outside; /* It lies beside the file, and `target` is the file's nearer end. */
} Reference;

enum { PIECES_LONGEST_REACH = 1 << 20 };

typedef enum {
    PIECE_FUNCTION,
    PIECE_STUB,
    PIECE_OBJECT,
    PIECE_STRING,
    PIECE_TABLE, /* Of a switch. */
    PIECE_INERT, /* Its bytes do not count. */
} PieceKind;

typedef struct {
    uint32_t address, size;
    PieceKind kind;
    bool may_be_probed, is_root, is_table; /* As in Part. */
    bool is_fragment;                      /* A function's cold part, which is entered anywhere. */
    const Section *section;
    const Symbol *symbol; /* May be NULL. */
    const Frame *frame;   /* May be NULL. */
    uint64_t hash;
    const Reference *references;
    const Pointer *pointers;
    const Link *links;
    uint32_t reference_count, pointer_count, link_count;
} Piece;
typedef VEC(Piece) Pieces;

/* A bit for each address. */
typedef struct {
    uint64_t *words;
} AddressSet;

/* One thread's. */
typedef struct {
    _Alignas(64) Arena arena;
    Decoder decoder;
    Buf bytes;
    VEC(PlacedInstruction) instructions;
    VEC(Reference) references;
    VEC(Link) links;
    bool has_met_unknown_code;
} Workspace;

typedef struct {
    Arena *arena;
    const Libraries *libraries;
    ElfFile file;
    unsigned threads;
    Workspace workspaces[PARALLEL_MAX_THREADS];
    Pieces code, data;     /* Each by address. */
    Pointers pointers;     /* By place. */
    AddressSet taken;      /* Addresses that code or data holds. */
    AddressSet read;       /* Bytes that an instruction names. Empty for a stripped file. */
    uint64_t unowned_hash; /* As in CodeMapHeader. */
    VEC(uint64_t) texts;   /* As in CodeMap. */
    VEC(Reach) reaches;    /* As in CodeMap. */
} MapBuilder;

/* These fill in the fields of their names, in this order. The first returns NULL, or why the code
 * cannot be understood. */
const char *pieces_find_code(MapBuilder *builder);
void pieces_find_pointers(MapBuilder *builder);
void pieces_find_data(MapBuilder *builder);
void pieces_find_reaches(MapBuilder *builder);

/* NULL if the address lies in none of them. */
const Piece *pieces_at(Pieces pieces, uint64_t address);

/* A C++ class's own data, such as its table of virtual functions. No code walks through that. */
static inline bool piece_is_of_class(const Piece *piece)
{
    return piece->symbol && str_starts_with(piece->symbol->name, STR("_ZT"));
}

static inline bool piece_is_code(const Piece *piece)
{
    return piece->kind <= PIECE_STUB;
}

static inline Str piece_bytes(const Piece *piece)
{
    size_t offset = piece->address - piece->section->address;
    return str_slice(piece->section->bytes, offset, offset + piece->size);
}

static inline void address_set_add(AddressSet set, uint32_t address)
{
    set.words[address / 64] |= UINT64_C(1) << address % 64;
}

static inline void address_set_remove(AddressSet set, uint32_t address)
{
    set.words[address / 64] &= ~(UINT64_C(1) << address % 64);
}

static inline bool address_set_has(AddressSet set, uint32_t address)
{
    return set.words[address / 64] >> address % 64 & 1;
}

/* The first member from `address` on, or `limit` if there is none below that. */
static inline uint32_t address_set_next(AddressSet set, uint32_t address, uint32_t limit)
{
    for (; address < limit; address = (address | 63) + 1) {
        uint64_t rest = set.words[address / 64] >> address % 64;
        if (rest)
            return MIN_OF(address + (uint32_t)__builtin_ctzll(rest), limit);
    }
    return limit;
}

bool pieces_is_text(char c);
/* The length of the text with which `bytes` starts, if a NUL follows it; else STR_NOT_FOUND. */
size_t pieces_measure_string(Str bytes);
#endif
