#include "matcher/ir/scan.h"

#include "matcher/ir/lexer.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

enum { LANES = 16 };
typedef unsigned char Bytes __attribute__((vector_size(LANES)));
typedef signed char Truths __attribute__((vector_size(LANES)));

/* Spaces stand in for what lies past the end. */
static Bytes load(const char *at, const char *end)
{
    Bytes bytes;
    if (end - at >= LANES) {
        memcpy(&bytes, at, LANES);
        return bytes;
    }
    char padded[LANES];
    memset(padded, ' ', LANES);
    memcpy(padded, at, (size_t)(end - at));
    memcpy(&bytes, padded, LANES);
    return bytes;
}

/* One bit for each lane, the first lowest. */
static unsigned to_bits(Truths truths)
{
#ifdef __SSE2__
    return (unsigned)_mm_movemask_epi8((__m128i)truths);
#else
    unsigned bits = 0;
    for (unsigned lane = 0; lane < LANES; lane++)
        bits |= (truths[lane] & 1U) << lane;
    return bits;
#endif
}

/* Square brackets differ from braces, and one parenthesis from the other, in a single bit. */
static unsigned structural_bits(Bytes bytes)
{
    Truths bracket = ((bytes | 1) == ')') | ((bytes | 0x20) == '{') | ((bytes | 0x20) == '}');
    return to_bits(bracket | (bytes <= '\r') | (bytes == '"') | (bytes == ';') | (bytes == '/') |
                   (bytes == '@'));
}

typedef struct {
    LineScan result;
    size_t depth;
    char closers[IR_MAX_NESTING];
} Scanner;

static const char *finish(Scanner *scanner, const char *at)
{
    scanner->result.end = at;
    return NULL;
}

/* Takes in the byte at `at`, and returns where to go on, or NULL to stop. */
static const char *visit(Scanner *scanner, const char *at, const char *end)
{
    char byte = *at;
    if (byte == '\n' || byte == '\r')
        return scanner->depth ? at + 1 : finish(scanner, at);
    if (byte == '(' || byte == '[' || byte == '{') {
        if (scanner->depth == IR_MAX_NESTING)
            return NULL;
        scanner->result.has_parenthesis |= byte == '(';
        scanner->closers[scanner->depth++] = (char)(byte == '(' ? ')' : byte == '[' ? ']' : '}');
    } else if (byte == ')' || byte == ']' || byte == '}') {
        if (scanner->depth == 0)
            return finish(scanner, at);
        if (scanner->closers[--scanner->depth] != byte)
            return NULL;
    } else if (byte == '"') {
        const char *close = memchr(at + 1, '"', (size_t)(end - at - 1));
        return close ? close + 1 : NULL;
    } else if (byte == '@') {
        scanner->result.has_global = true;
    } else if (byte == ';' && scanner->depth == 0) {
        return finish(scanner, at);
    } else {
        return MAX_OF(lexer_skip_comment(at, end), at + 1);
    }
    return at + 1;
}

LineScan scan_line(const char *at, const char *end)
{
    Scanner scanner;
    scanner.result = (LineScan){0};
    scanner.depth = 0;
    while (at < end) {
        const char *next = at + MIN_OF(end - at, LANES);
        for (unsigned bits = structural_bits(load(at, end)); bits; bits &= bits - 1) {
            const char *found = at + __builtin_ctz(bits), *after = visit(&scanner, found, end);
            if (!after)
                return scanner.result;
            if (after != found + 1) {
                next = after;
                break;
            }
        }
        at = next;
    }
    finish(&scanner, scanner.depth ? NULL : end);
    return scanner.result;
}

bool scan_contains(Str text, Str word)
{
    const unsigned char *wanted = (const unsigned char *)word.ptr;
    const char *end = str_end(text);
    size_t last = word.len - 1, offset = 0;
    for (; offset + last + LANES <= text.len; offset += LANES) {
        const char *at = text.ptr + offset;
        Truths likely = (load(at, end) == wanted[0]) &
                        (load(at + last - 1, end) == wanted[last - 1]) &
                        (load(at + last, end) == wanted[last]);
        if (to_bits(likely) && str_contains((Str){at, last + LANES}, word))
            return true;
    }
    return str_contains(str_skip(text, offset), word);
}
