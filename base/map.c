#include "base/map.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

uint64_t str_hash(Str text)
{
    return XXH3_64bits(text.len ? text.ptr : "", text.len);
}

static uint32_t id_hash(uint64_t key)
{
    return (uint32_t)XXH3_64bits(&key, sizeof key);
}

static MapSlot *first_slot(const MapIndex *index, uint32_t hash)
{
    return &index->slots[hash & (index->size - 1)];
}

static MapSlot *next_slot(const MapIndex *index, const MapSlot *slot)
{
    return &index->slots[(size_t)(slot - index->slots + 1) & (index->size - 1)];
}

/* Keeps the index at most half full after one more insertion. */
static void make_room(Arena *arena, MapIndex *index, size_t entries)
{
    if (entries * 2 < index->size)
        return;
    if (entries >= UINT32_MAX / 2)
        out_of_memory();
    MapIndex larger = {.size = MAX_OF(index->size * 2, 8)};
    larger.slots = NEW_ARRAY(arena, MapSlot, larger.size);
    for (size_t i = 0; i < index->size; i++) {
        if (!index->slots[i].position)
            continue;
        MapSlot *slot = first_slot(&larger, index->slots[i].hash);
        while (slot->position)
            slot = next_slot(&larger, slot);
        *slot = index->slots[i];
    }
    *index = larger;
}

static MapSlot *str_slot(const StrMap *map, Str key, uint32_t hash)
{
    MapSlot *slot = first_slot(&map->index, hash);
    while (slot->position &&
           (slot->hash != hash || !str_eq(map->items[slot->position - 1].key, key)))
        slot = next_slot(&map->index, slot);
    return slot;
}

static MapSlot *id_slot(const IdMap *map, uint64_t key, uint32_t hash)
{
    MapSlot *slot = first_slot(&map->index, hash);
    while (slot->position && (slot->hash != hash || map->items[slot->position - 1].key != key))
        slot = next_slot(&map->index, slot);
    return slot;
}

StrEntry *strmap_find(const StrMap *map, Str key)
{
    uint32_t position = map->len ? str_slot(map, key, (uint32_t)str_hash(key))->position : 0;
    return position ? &map->items[position - 1] : NULL;
}

IdEntry *idmap_find(const IdMap *map, uint64_t key)
{
    uint32_t position = map->len ? id_slot(map, key, id_hash(key))->position : 0;
    return position ? &map->items[position - 1] : NULL;
}

void *strmap_get(const StrMap *map, Str key)
{
    const StrEntry *entry = strmap_find(map, key);
    return entry ? entry->value : NULL;
}

void *idmap_get(const IdMap *map, uint64_t key)
{
    const IdEntry *entry = idmap_find(map, key);
    return entry ? entry->value : NULL;
}

StrEntry *strmap_insert(Arena *arena, StrMap *map, Str key, bool *added)
{
    make_room(arena, &map->index, map->len);
    uint32_t hash = (uint32_t)str_hash(key);
    MapSlot *slot = str_slot(map, key, hash);
    if (added)
        *added = !slot->position;
    if (!slot->position) {
        vec_push(arena, map, (StrEntry){.key = key, .number = 0});
        *slot = (MapSlot){hash, (uint32_t)map->len};
    }
    return &map->items[slot->position - 1];
}

IdEntry *idmap_insert(Arena *arena, IdMap *map, uint64_t key, bool *added)
{
    make_room(arena, &map->index, map->len);
    uint32_t hash = id_hash(key);
    MapSlot *slot = id_slot(map, key, hash);
    if (added)
        *added = !slot->position;
    if (!slot->position) {
        vec_push(arena, map, (IdEntry){.key = key, .number = 0});
        *slot = (MapSlot){hash, (uint32_t)map->len};
    }
    return &map->items[slot->position - 1];
}
