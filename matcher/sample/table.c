#include "matcher/sample/table.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_ITEMS_MOVED = 64 };

static char *item_at(const Table *table, const TableKind *kind, size_t index)
{
    return (char *)table->items + index * kind->item_size;
}

static uint32_t last_run_length(uint32_t tail)
{
    return tail & -tail;
}

/* The first index in the sorted range whose item is not below the key. */
static size_t lower_bound(const Table *table, const TableKind *kind, size_t start, size_t end,
                          const void *key)
{
    if (start == end || kind->compare(item_at(table, kind, end - 1), key) < 0)
        return end;
    for (end--; start < end;) {
        size_t middle = start + (end - start) / 2;
        if (kind->compare(item_at(table, kind, middle), key) < 0)
            start = middle + 1;
        else
            end = middle;
    }
    return start;
}

/* Searches each run of the tail and then the front. `place` is where the key belongs in the front.
 */
static void *search(const Table *table, const TableKind *kind, const void *key, size_t *place)
{
    size_t end = table->len;
    for (uint32_t tail = table->tail;; tail -= last_run_length(tail)) {
        size_t start = tail > 0 ? end - last_run_length(tail) : 0;
        *place = lower_bound(table, kind, start, end, key);
        if (*place < end && kind->compare(item_at(table, kind, *place), key) == 0)
            return item_at(table, kind, *place);
        if (tail == 0)
            return NULL;
        end = start;
    }
}

void *table_find(const Table *table, const TableKind *kind, const void *key)
{
    size_t place;
    return search(table, kind, key, &place);
}

void table_reserve(Arena *arena, Table *table, size_t item_size, size_t extra)
{
    size_t needed = table->len + extra;
    if (needed <= table->cap)
        return;
    if (needed > UINT32_MAX)
        out_of_memory();
    table->items = arena_grow(arena, table->items, table->cap * item_size, needed * item_size);
    table->cap = (uint32_t)needed;
}

static void *add_to_tail(Table *table, const TableKind *kind, const void *key)
{
    memcpy(item_at(table, kind, table->len++), key, kind->item_size);
    uint32_t run = last_run_length(++table->tail);
    qsort(item_at(table, kind, table->len - run), run, kind->item_size, kind->compare);
    return table_find(table, kind, key);
}

void *table_add(Arena *arena, Table *table, const TableKind *kind, const void *key)
{
    size_t place;
    void *item = search(table, kind, key, &place);
    if (item)
        return item;
    if (table->len == table->cap)
        table_reserve(arena, table, kind->item_size, MAX_OF(table->len, 1));
    size_t moved = table->len - place;
    if (table->tail > 0 || moved > MOST_ITEMS_MOVED)
        return add_to_tail(table, kind, key);
    item = item_at(table, kind, place);
    if (moved > 0)
        memmove(item_at(table, kind, place + 1), item, moved * kind->item_size);
    table->len++;
    return memcpy(item, key, kind->item_size);
}

void table_settle(Table *table, const TableKind *kind)
{
    if (table->tail > 0)
        qsort(table->items, table->len, kind->item_size, kind->compare);
    table->tail = 0;
}
