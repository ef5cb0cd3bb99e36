#include "matcher/memprof/blake3.h"

enum { BLOCK_BYTES = 64, BLOCK_WORDS = 16, CHUNK_BYTES = 1024, VALUE_WORDS = 8, ROUNDS = 7 };
enum { CHUNK_START = 1, CHUNK_END = 2, PARENT = 4, ROOT = 8 };

typedef struct {
    uint32_t words[VALUE_WORDS];
} ChainingValue;

typedef struct {
    uint32_t words[BLOCK_WORDS];
} Block;

static const ChainingValue initial = {{0x6A09E667, 0xBB67AE85, 0x3C6EF372, 0xA54FF53A, 0x510E527F,
                                       0x9B05688C, 0x1F83D9AB, 0x5BE0CD19}};

static uint32_t rotate_right(uint32_t word, unsigned bits)
{
    return word >> bits | word << (32 - bits);
}

static inline void mix(uint32_t *a, uint32_t *b, uint32_t *c, uint32_t *d,
                       const uint32_t message[2])
{
    *a += *b + message[0];
    *d = rotate_right(*d ^ *a, 16);
    *c += *d;
    *b = rotate_right(*b ^ *c, 12);
    *a += *b + message[1];
    *d = rotate_right(*d ^ *a, 8);
    *c += *d;
    *b = rotate_right(*b ^ *c, 7);
}

/* Mixes the columns of the 4 by 4 state, then its diagonals. */
static void run_round(uint32_t state[BLOCK_WORDS], const Block *block)
{
    for (size_t i = 0; i < 4; i++)
        mix(&state[i], &state[4 + i], &state[8 + i], &state[12 + i], &block->words[2 * i]);
    for (size_t i = 0; i < 4; i++)
        mix(&state[i], &state[4 + (i + 1) % 4], &state[8 + (i + 2) % 4], &state[12 + (i + 3) % 4],
            &block->words[8 + 2 * i]);
}

static Block permute(const Block *block)
{
    static const uint8_t sources[] = {2, 6, 3, 10, 7, 0, 4, 13, 1, 11, 12, 5, 9, 14, 15, 8};
    Block permuted;
    for (size_t i = 0; i < BLOCK_WORDS; i++)
        permuted.words[i] = block->words[sources[i]];
    return permuted;
}

static ChainingValue compress(ChainingValue value, Block block, uint64_t chunk, size_t length,
                              uint32_t flags)
{
    uint32_t state[BLOCK_WORDS] = {
        [12] = (uint32_t)chunk, (uint32_t)(chunk >> 32), (uint32_t)length, flags};
    memcpy(state, value.words, sizeof value.words);
    memcpy(state + VALUE_WORDS, initial.words, 4 * sizeof(uint32_t));
    for (unsigned round = 0; round < ROUNDS; round++) {
        run_round(state, &block);
        block = permute(&block);
    }
    for (size_t i = 0; i < VALUE_WORDS; i++)
        value.words[i] = state[i] ^ state[VALUE_WORDS + i];
    return value;
}

static ChainingValue hash_chunk(Str rest, uint64_t chunk, uint32_t last_flags)
{
    ChainingValue value = initial;
    uint32_t flags = CHUNK_START;
    do {
        Str bytes = str_head(rest, BLOCK_BYTES);
        Block block = {0};
        for (size_t i = 0; i < bytes.len; i++)
            block.words[i / 4] |= (uint32_t)(unsigned char)bytes.ptr[i] << (i % 4 * 8);
        rest = str_skip(rest, BLOCK_BYTES);
        value = compress(value, block, chunk, bytes.len,
                         rest.len ? flags : flags | CHUNK_END | last_flags);
        flags = 0;
    } while (rest.len > 0);
    return value;
}

/* The left subtree is the largest power of two of chunks that leaves something for the right. */
static ChainingValue hash_tree(Str input, uint64_t first_chunk, uint32_t last_flags)
{
    if (input.len <= CHUNK_BYTES)
        return hash_chunk(input, first_chunk, last_flags);
    size_t split = CHUNK_BYTES;
    while (split < input.len - split)
        split *= 2;
    ChainingValue left = hash_tree(str_head(input, split), first_chunk, 0);
    ChainingValue right = hash_tree(str_skip(input, split), first_chunk + split / CHUNK_BYTES, 0);
    Block children;
    memcpy(children.words, left.words, sizeof left.words);
    memcpy(children.words + VALUE_WORDS, right.words, sizeof right.words);
    return compress(initial, children, 0, BLOCK_BYTES, PARENT | last_flags);
}

uint64_t blake3_u64(Str input)
{
    ChainingValue root = hash_tree(input, 0, ROOT);
    return root.words[0] | (uint64_t)root.words[1] << 32;
}
