/* The table of common subsequence lengths is computed 64 cells at a time. Row i stands for the
 * first i keys of the first list, and its bit j is clear where key j of the second list makes the
 * common subsequence longer. Walking back through it gives the very pairs of Myers' search, if a
 * key of the second list is skipped whenever that costs nothing, and otherwise one of the first. */
#include "base/align.h"
#include "base/map.h"

/* Myers' search is faster where few keys differ, and is given this share of the table's cells. */
enum { WORD_BITS = 64, CELLS_PER_SEARCH_STEP = 1024, FEWEST_SEARCH_STEPS = 4096 };

/* Where a key stands in the second list. Only the few frequent keys keep that as a row of bits. */
typedef struct {
    VEC(size_t) positions;
    uint64_t *bits;
} Occurrences;

typedef struct {
    AlignKeys first, second;
    size_t words;      /* In a row. */
    IdMap occurrences; /* By key. */
    uint64_t *spare;   /* A row that is all zeros between uses. */
} Table;

static bool have_one_key(void *context, size_t first, size_t second)
{
    const Table *table = context;
    return table->first.items[first] == table->second.items[second];
}

static void flip_bits(uint64_t *row, const Occurrences *key)
{
    vec_each (position, &key->positions)
        row[*position / WORD_BITS] ^= UINT64_C(1) << *position % WORD_BITS;
}

static void index_second_list(Arena *arena, Table *table)
{
    table->words = (table->second.len + WORD_BITS - 1) / WORD_BITS;
    table->spare = NEW_ARRAY(arena, uint64_t, table->words);
    for (size_t i = 0; i < table->second.len; i++) {
        IdEntry *entry = idmap_insert(arena, &table->occurrences, table->second.items[i], NULL);
        if (!entry->value)
            entry->value = NEW(arena, Occurrences);
        vec_push(arena, &((Occurrences *)entry->value)->positions, i);
    }
    vec_each (entry, &table->occurrences) {
        Occurrences *key = entry->value;
        if (key->positions.len > table->words) {
            key->bits = NEW_ARRAY(arena, uint64_t, table->words);
            flip_bits(key->bits, key);
        }
    }
}

/* Computes row `index + 1` from row `index`. The two may be one array. */
static void next_row(const Table *table, size_t index, const uint64_t *row, uint64_t *next)
{
    const Occurrences *key = idmap_get(&table->occurrences, table->first.items[index]);
    if (!key) {
        memmove(next, row, table->words * sizeof *row);
        return;
    }
    if (!key->bits)
        flip_bits(table->spare, key);
    const uint64_t *matches = key->bits ? key->bits : table->spare;
    unsigned __int128 sum = 0;
    for (size_t i = 0; i < table->words; i++) {
        sum = (sum >> WORD_BITS) + row[i] + (row[i] & matches[i]);
        next[i] = (uint64_t)sum | (row[i] & ~matches[i]);
    }
    if (!key->bits)
        flip_bits(table->spare, key);
}

static bool lengthens(const uint64_t *row, size_t position)
{
    return !(row[position / WORD_BITS] >> position % WORD_BITS & 1);
}

/* Only every `stride`th row is kept. Those between are computed again on the way back. */
static uint64_t *kept_rows(Arena *arena, const Table *table, size_t stride)
{
    size_t words = table->words, count = (table->first.len - 1) / stride + 1;
    uint64_t *rows = NEW_ARRAY(arena, uint64_t, count * words);
    memset(rows, 0xff, words * sizeof *rows);
    for (size_t i = 0; i < (count - 1) * stride; i++)
        next_row(table, i, rows + (i + stride - 1) / stride * words,
                 rows + (i / stride + 1) * words);
    return rows;
}

static AlignPairs walk_back(Arena *arena, Arena *scratch, const Table *table)
{
    size_t words = table->words, stride = 1;
    while (stride * stride < table->first.len)
        stride++;
    const uint64_t *kept = kept_rows(scratch, table, stride);
    uint64_t *rows = NEW_ARRAY(scratch, uint64_t, (stride + 1) * words);
    AlignPairs pairs = {0};
    for (size_t first = table->first.len, second = table->second.len; first > 0;) {
        size_t start = (first - 1) / stride * stride;
        memcpy(rows, kept + start / stride * words, words * sizeof *rows);
        for (size_t i = 0; start + i < first; i++)
            next_row(table, start + i, rows + i * words, rows + (i + 1) * words);
        for (; first > start; first--) {
            const uint64_t *row = rows + (first - start) * words;
            while (second > 0 && !lengthens(row, second - 1))
                second--;
            if (second > 0 && !lengthens(row - words, second - 1))
                vec_push(arena, &pairs, (AlignPair){first - 1, --second});
        }
    }
    vec_reverse(&pairs);
    return pairs;
}

AlignPairs align_keys(Arena *arena, AlignKeys first, AlignKeys second)
{
    Table table = {first, second};
    AlignPairs pairs;
    size_t steps = MAX_OF(first.len * second.len / CELLS_PER_SEARCH_STEP, FEWEST_SEARCH_STEPS);
    if (align_lists(arena, first.len, second.len, have_one_key, &table, steps, &pairs))
        return pairs;
    Arena scratch = {0};
    index_second_list(&scratch, &table);
    pairs = walk_back(arena, &scratch, &table);
    arena_free(&scratch);
    return pairs;
}
