/* A compiler may turn `table[i - 500]` into an address far from the table, which then seems to be
 * that of something else. This finds the addresses that may be such, and how far each may lead. */
#include "harness/binary/pieces.h"

enum {
    /* For an address that is likely to mean just what it lies in, and for one that is not. */
    SHORT_REACH = 16 << 10,
    LONG_REACH = PIECES_LONGEST_REACH,
};

#define MANY_USERS UINT32_MAX

typedef struct {
    const MapBuilder *builder;
    uint32_t *users; /* By piece of data: 0, the index of its only function + 1, or MANY_USERS. */
} DataUsers;

static void note_user(const DataUsers *s, uint32_t address, uint32_t user)
{
    const Piece *piece = pieces_at(s->builder->data, address);
    if (!piece)
        return;
    uint32_t *known = &s->users[piece - s->builder->data.items];
    *known = *known == 0 || *known == user ? user : MANY_USERS;
}

static void find_users(const DataUsers *s)
{
    const Pieces *code = &s->builder->code;
    for (uint32_t user = 0; user < code->len; user++)
        for (size_t i = 0; i < code->items[user].reference_count; i++) {
            uint32_t target = code->items[user].references[i].target;
            const Section *own = code->items[user].section;
            if (target - own->address >= own->size)
                note_user(s, target, user + 1);
        }
    vec_each (pointer, &s->builder->pointers)
        note_user(s, pointer->target, MANY_USERS);
}

/* An object that nothing else names is there for this function's sake. */
static bool is_own_data(const DataUsers *s, const Piece *function, const Piece *data)
{
    return (data->symbol || data->kind == PIECE_TABLE) && !piece_is_of_class(data) &&
           s->users[data - s->builder->data.items] == function - s->builder->code.items + 1;
}

static uint32_t measure_reach(const DataUsers *s, const Piece *function, Reference reference)
{
    bool is_indexed = reference.use == PLACE_IS_INDEXED;
    if (reference.use == PLACE_IS_READ || (reference.is_handed_on && !is_indexed))
        return 0;
    if (reference.is_outside)
        return LONG_REACH;
    const Piece *piece = pieces_at(s->builder->data, reference.target);
    if (piece && is_own_data(s, function, piece))
        return 0;
    if (is_indexed)
        return LONG_REACH;
    if (!piece && !(piece = pieces_at(s->builder->code, reference.target)))
        return SHORT_REACH;
    bool is_cluster = piece->kind == PIECE_OBJECT && !piece->symbol;
    if (piece->section->kind == SECTION_SLOTS || piece_is_of_class(piece) ||
        (reference.target == piece->address && !is_cluster))
        return 0;
    return piece->section->kind == SECTION_OBJECTS ? SHORT_REACH : LONG_REACH;
}

void pieces_find_reaches(MapBuilder *builder)
{
    /* There, any change to data affects every test. */
    if (builder->file.is_stripped)
        return;
    DataUsers users = {builder, NEW_ARRAY(builder->arena, uint32_t, builder->data.len)};
    find_users(&users);
    vec_each (function, &builder->code)
        for (size_t i = 0; i < function->reference_count; i++) {
            Reference reference = function->references[i];
            uint32_t bytes = measure_reach(&users, function, reference);
            if (bytes > 0)
                vec_push(builder->arena, &builder->reaches,
                         (Reach){function->address,
                                 reference.target - MIN_OF(bytes, reference.target),
                                 reference.target + bytes});
        }
}
