#include "matcher/ir/scan.h"

#include "base/lanes.h"
#include "matcher/ir/lexer.h"

/* Square brackets differ from braces, and one parenthesis from the other, in a single bit. */
static unsigned structural_bits(Lanes bytes)
{
    Lanes bracket = ((bytes | 1) == ')') | ((bytes | 0x20) == '{') | ((bytes | 0x20) == '}');
    return lanes_mask(bracket | (bytes == '"') | (bytes == ';') | (bytes == '/') | (bytes == '@'));
}

typedef struct {
    GroupScan result;
    size_t depth;
    char closers[IR_MAX_NESTING];
} Scanner;

/* Handles the byte at `at`, and returns where to continue, or NULL to stop. */
static const char *visit(Scanner *scanner, const char *at, const char *end)
{
    char byte = *at;
    if (byte == '(' || byte == '[' || byte == '{') {
        if (scanner->depth == IR_MAX_NESTING)
            return NULL;
        scanner->closers[scanner->depth++] = (char)(byte == '(' ? ')' : byte == '[' ? ']' : '}');
    } else if (byte == ')' || byte == ']' || byte == '}') {
        if (scanner->depth == 0 || scanner->closers[--scanner->depth] != byte)
            return NULL;
        if (scanner->depth == 0) {
            scanner->result.end = at + 1;
            return NULL;
        }
    } else if (byte == '"') {
        const char *close = memchr(at + 1, '"', (size_t)(end - at - 1));
        return close ? close + 1 : NULL;
    } else if (byte == '@') {
        scanner->result.has_global = true;
    } else {
        return MAX_OF(lexer_skip_comment(at, end), at + 1);
    }
    return at + 1;
}

GroupScan scan_group(const char *at, const char *end)
{
    Scanner scanner;
    scanner.result = (GroupScan){0};
    scanner.depth = 0;
    while (at < end) {
        const char *next = at + MIN_OF(end - at, LANE_COUNT);
        for (unsigned bits = structural_bits(lanes_load_before(at, end)); bits; bits &= bits - 1) {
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
    return scanner.result;
}

const char *scan_plain_line(const char *at, const char *end)
{
    for (; end - at > LANE_COUNT; at += LANE_COUNT) {
        Lanes bytes = lanes_load(at), next = lanes_load(at + 1);
        /* Every opcode that ends a block and is no call has one of these pairs of letters. */
        Lanes may_end_block = ((bytes == 'b') & (next == 'r')) | ((bytes == 'r') & (next == 'e')) |
                              ((bytes == 'w') & (next == 'i'));
        /* The colon and the semicolon differ in a single bit. */
        unsigned stops =
            lanes_mask(may_end_block | (bytes == '\n') | (bytes == '\r') | ((bytes | 1) == ';') |
                       (bytes == '@') | (bytes == '(') | (bytes == '{') | (bytes == '}') |
                       (bytes == '"') | (bytes == '/'));
        if (stops) {
            at += __builtin_ctz(stops);
            return *at == '\n' || *at == '\r' || *at == ';' ? at : NULL;
        }
    }
    return NULL;
}

bool scan_contains(Str text, Str word)
{
    const Lanes first = lanes_of(word.ptr[0]), middle = lanes_of(word.ptr[word.len / 2]);
    const Lanes last = lanes_of(word.ptr[word.len - 1]);
    size_t offset = 0, window = word.len - 1 + LANE_COUNT;
    for (; offset + window <= text.len; offset += LANE_COUNT) {
        const char *at = text.ptr + offset;
        Lanes likely = (lanes_load(at) == first) & (lanes_load(at + word.len / 2) == middle) &
                       (lanes_load(at + word.len - 1) == last);
        if (lanes_mask(likely) && str_contains((Str){at, window}, word))
            return true;
    }
    return str_contains(str_skip(text, offset), word);
}
