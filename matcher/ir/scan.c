#include "matcher/ir/scan.h"

#include "base/lanes.h"
#include "matcher/ir/lexer.h"

/* Square brackets differ from braces, and one parenthesis from the other, in a single bit. */
static unsigned structural_bits(Lanes bytes)
{
    Lanes bracket = ((bytes | 1) == ')') | ((bytes | 0x20) == '{') | ((bytes | 0x20) == '}');
    return lanes_mask(bracket | (bytes == '\n') | (bytes == '\r') | (bytes == '"') |
                      (bytes == ';') | (bytes == '/') | (bytes == '@'));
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

/* Handles the byte at `at`, and returns where to continue, or NULL to stop. */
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
    finish(&scanner, scanner.depth ? NULL : end);
    return scanner.result;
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
