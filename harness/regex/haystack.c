/* The index of a page tells, for the hash of any four bytes, which of the page's blocks hold such
 * bytes. A needle can only start in a block if each of its own runs of four is in that block or the
 * next, so a page is indexed one block past its end. */
#include "harness/regex/haystack.h"

enum {
    GRAM_BYTES = 4,
    HASH_BITS = 10,
    BLOCK_BYTES = 512,
    PAGE_BLOCKS = 63,
    PAGE_BYTES = PAGE_BLOCKS * BLOCK_BYTES,
    MOST_GRAMS = 48,
    /* Indexing a page takes about as long as scanning it this many times. */
    SCANS_BEFORE_INDEXING = 12,
};

struct HaystackPage {
    size_t scanned;
    const uint64_t *blocks_by_hash; /* NULL until the page is indexed. */
};

typedef struct {
    Literal *literal;
    Str region;
    size_t telling_gram; /* The offset of the one that last ruled out a page. */
} Query;

Haystack haystack_new(Arena *arena, Str text, const Cancel *cancel)
{
    return (Haystack){arena, text, cancel,
                      NEW_ARRAY(arena, HaystackPage, text.len / PAGE_BYTES + 1)};
}

/* Blind to case, so that one index serves both kinds of search. */
static inline uint32_t hash_gram(const char *at)
{
    uint32_t gram;
    memcpy(&gram, at, sizeof gram);
    return (gram | 0x20202020U) * 0x9E3779B1U >> (32 - HASH_BITS);
}

static const uint64_t *index_page(Arena *arena, Str from_page)
{
    uint64_t *blocks_by_hash = NEW_ARRAY(arena, uint64_t, 1 << HASH_BITS);
    for (size_t block = 0; block <= PAGE_BLOCKS; block++) {
        Str bytes =
            str_head(str_skip(from_page, block * BLOCK_BYTES), BLOCK_BYTES + GRAM_BYTES - 1);
        for (size_t i = 0; i + GRAM_BYTES <= bytes.len; i++)
            blocks_by_hash[hash_gram(bytes.ptr + i)] |= (uint64_t)1 << block;
    }
    return blocks_by_hash;
}

static uint64_t blocks_near_gram(const HaystackPage *page, const char *gram)
{
    uint64_t blocks = page->blocks_by_hash[hash_gram(gram)];
    return blocks | blocks >> 1;
}

static uint64_t candidate_blocks(const HaystackPage *page, Query *query)
{
    Str needle = str_head(query->literal->text, BLOCK_BYTES);
    uint64_t blocks = blocks_near_gram(page, needle.ptr + query->telling_gram) & UINT64_MAX >> 1;
    size_t step = needle.len / MOST_GRAMS + 1;
    for (size_t i = 0; blocks && i + GRAM_BYTES <= needle.len; i += step) {
        blocks &= blocks_near_gram(page, needle.ptr + i);
        if (!blocks)
            query->telling_gram = i;
    }
    return blocks;
}

/* The first occurrence in the region that starts within `starts`. */
static const char *scan(Query *query, Str starts)
{
    const char *from = MAX_OF(starts.ptr, query->region.ptr), *end = str_end(query->region);
    if (from >= end || from >= str_end(starts))
        return NULL;
    size_t length = (size_t)(str_end(starts) - from) + query->literal->text.len - 1;
    return literal_find(query->literal, str_head(str_between(from, end), length));
}

static const char *scan_candidates(const HaystackPage *page, Query *query, Str bytes)
{
    for (uint64_t blocks = candidate_blocks(page, query); blocks;) {
        size_t first = (size_t)__builtin_ctzll(blocks);
        size_t end = first + (size_t)__builtin_ctzll(~(blocks >> first));
        const char *found = scan(query, str_slice(bytes, first * BLOCK_BYTES, end * BLOCK_BYTES));
        if (found)
            return found;
        blocks &= UINT64_MAX << end;
    }
    return NULL;
}

static const char *find_in_page(Haystack *haystack, Query *query, size_t number)
{
    HaystackPage *page = &haystack->pages[number];
    Str from_page = str_skip(haystack->text, number * PAGE_BYTES);
    Str bytes = str_head(from_page, PAGE_BYTES);
    if (query->literal->text.len < GRAM_BYTES)
        return scan(query, bytes);
    if (page->blocks_by_hash)
        return scan_candidates(page, query, bytes);
    const char *found = scan(query, bytes);
    const char *stop = found ? found : MIN_OF(str_end(bytes), str_end(query->region));
    page->scanned += (size_t)(stop - MAX_OF(bytes.ptr, query->region.ptr));
    if (page->scanned > SCANS_BEFORE_INDEXING * PAGE_BYTES)
        page->blocks_by_hash = index_page(haystack->arena, from_page);
    return found;
}

const char *haystack_find(Haystack *haystack, Literal *literal, Str region)
{
    if (literal->text.len > region.len)
        return NULL;
    Query query = {.literal = literal, .region = region};
    size_t first_start = (size_t)(region.ptr - haystack->text.ptr);
    size_t last_page = (first_start + region.len - literal->text.len) / PAGE_BYTES;
    for (size_t page = first_start / PAGE_BYTES; page <= last_page; page++) {
        const char *found = find_in_page(haystack, &query, page);
        if (found || cancel_is_raised(haystack->cancel))
            return found;
    }
    return NULL;
}
