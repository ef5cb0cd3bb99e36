/* Hash maps from text or from a 64-bit id. A zeroed map is empty. `items` holds the entries in
 * the order of their insertion, so `vec_each` walks a map. Inserting may move the entries, and
 * keys are borrowed. Any number of threads may search a map that none is changing. */
#ifndef BASE_MAP_H
#define BASE_MAP_H
#include "base/str.h"

typedef struct {
    uint32_t hash, position; /* The entry's index plus one; 0 in a free slot. */
} MapSlot;

typedef struct {
    MapSlot *slots;
    size_t size; /* A power of two. */
} MapIndex;

typedef struct {
    Str key;
    union {
        void *value;
        uint64_t number;
    };
} StrEntry;

typedef struct {
    StrEntry *items;
    size_t len, cap;
    MapIndex index;
} StrMap;

typedef struct {
    uint64_t key;
    union {
        void *value;
        uint64_t number;
    };
} IdEntry;

typedef struct {
    IdEntry *items;
    size_t len, cap;
    MapIndex index;
} IdMap;

/* NULL if the key is absent. */
StrEntry *strmap_find(const StrMap *map, Str key);
IdEntry *idmap_find(const IdMap *map, uint64_t key);

/* The entry's `value`, or NULL if the key is absent. */
void *strmap_get(const StrMap *map, Str key);
void *idmap_get(const IdMap *map, uint64_t key);

/* The key's entry, made with a zero value if need be. `added` may be NULL. */
StrEntry *strmap_insert(Arena *arena, StrMap *map, Str key, bool *added);
IdEntry *idmap_insert(Arena *arena, IdMap *map, uint64_t key, bool *added);

/* XXH3, 64 bits. */
uint64_t str_hash(Str text);
#endif
