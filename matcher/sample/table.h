/* Sets kept as sorted arrays in an arena. A zeroed table is empty.
 *
 * Keys nearly always arrive in order, or almost so, and are then put in place. Those that would
 * move too many items go to a tail instead, which is sorted in runs whose lengths are the binary
 * digits of the tail's length. So no order of arrival takes quadratic time. Searching works at any
 * time; the items are in order as a whole once the table is settled. */
#ifndef MATCHER_SAMPLE_TABLE_H
#define MATCHER_SAMPLE_TABLE_H
#include "base/arena.h"

#include <stdint.h>

/* Reach the items by their own type; `any` is for the functions below. */
typedef struct {
    void *items;
    uint32_t len, cap, tail;
} Table;

#define TABLE(Type)       \
    union {               \
        Table any;        \
        struct {          \
            Type *items;  \
            uint32_t len; \
        };                \
    }

typedef struct {
    size_t item_size;
    int (*compare)(const void *, const void *);
} TableKind;

/* The item that compares equal to `key`, which is an item itself, or NULL. */
void *table_find(const Table *table, const TableKind *kind, const void *key);
/* The same, but adds a copy of `key` if need be. That may move the other items. */
void *table_add(Arena *arena, Table *table, const TableKind *kind, const void *key);

/* Makes room for exactly `extra` more items, if there is less. */
void table_reserve(Arena *arena, Table *table, size_t item_size, size_t extra);
void table_settle(Table *table, const TableKind *kind);
#endif
