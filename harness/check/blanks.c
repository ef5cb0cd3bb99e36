#include "harness/check/blanks.h"

#include "base/lanes.h"

/* Sixteen bytes of text, with a bit for each byte that a test holds for. */
typedef struct {
    Lanes bytes; /* With spaces for the tabs that become one. */
    unsigned blanks, tabs, dropped;
} Stretch;

static inline Stretch examine(const char *at, const char *end, bool strict, unsigned earlier_blanks)
{
    Stretch stretch = {.bytes = lanes_load_before(at, end)};
    unsigned returns = lanes_mask(stretch.bytes == lanes_of('\r'));
    if (returns)
        stretch.dropped = returns & lanes_mask(lanes_load_before(at + 1, end) == lanes_of('\n'));
    if (strict)
        return stretch;
    Lanes tabs = stretch.bytes == lanes_of('\t');
    stretch.bytes ^= tabs & lanes_of('\t' ^ ' ');
    stretch.tabs = lanes_mask(tabs);
    stretch.blanks = lanes_mask(stretch.bytes == lanes_of(' '));
    stretch.dropped |= stretch.blanks & (stretch.blanks << 1 | earlier_blanks >> (LANE_COUNT - 1));
    return stretch;
}

/* The offset of the first byte that changes, or the length. */
static size_t find_change(Str text, bool strict)
{
    unsigned blanks = 0;
    for (size_t at = 0; at < text.len; at += LANE_COUNT) {
        Stretch stretch = examine(text.ptr + at, text.ptr + text.len, strict, blanks);
        if (stretch.tabs | stretch.dropped)
            return at + (size_t)__builtin_ctz(stretch.tabs | stretch.dropped);
        blanks = stretch.blanks;
    }
    return text.len;
}

/* Adds a whole stretch's kept bytes, run by run, and may spoil sixteen bytes after them. */
static inline size_t add_runs(const Stretch *stretch, char *out, size_t length)
{
    Lanes padded[2] = {stretch->bytes};
    for (unsigned kept = stretch->dropped ^ ((1U << LANE_COUNT) - 1); kept;) {
        unsigned first = (unsigned)__builtin_ctz(kept), later = kept + (1U << first);
        memcpy(out + length, (const char *)padded + first, LANE_COUNT);
        length += (unsigned)__builtin_ctz(later) - first;
        kept &= later;
    }
    return length;
}

/* Rewrites the text from `start` on into `out`, which may be the text. Returns the whole length. */
static size_t rewrite_from(Str text, size_t start, bool strict, char *out)
{
    size_t length = start;
    unsigned blanks = start > 0 && text.ptr[start - 1] == ' ' ? 1U << (LANE_COUNT - 1) : 0;
    for (size_t at = start; at < text.len; at += LANE_COUNT) {
        Stretch stretch = examine(text.ptr + at, text.ptr + text.len, strict, blanks);
        size_t count = MIN_OF(text.len - at, LANE_COUNT);
        blanks = stretch.blanks;
        if (!stretch.dropped && count == LANE_COUNT) {
            memcpy(out + length, &stretch.bytes, LANE_COUNT);
            length += LANE_COUNT;
        } else if (count == LANE_COUNT && length + LANE_COUNT <= at) {
            length = add_runs(&stretch, out, length);
        } else {
            for (size_t i = 0; i < count; i++) {
                out[length] = (char)stretch.bytes[i];
                length += !(stretch.dropped >> i & 1);
            }
        }
    }
    return length;
}

Str blanks_rewrite(Arena *arena, Str text, bool strict)
{
    size_t start = find_change(text, strict);
    if (start == text.len)
        return text;
    char *copy = memcpy(arena_alloc_raw(arena, text.len), text.ptr, start);
    return (Str){copy, rewrite_from(text, start, strict, copy)};
}

size_t blanks_rewrite_in_place(char *text, size_t length, bool strict)
{
    Str whole = {text, length};
    return rewrite_from(whole, find_change(whole, strict), strict, text);
}

size_t blanks_original_offset(Str line, size_t offset)
{
    size_t at = 0;
    for (; offset > 0 && at < line.len; offset--)
        if (char_is_blank(line.ptr[at++]))
            while (at < line.len && char_is_blank(line.ptr[at]))
                at++;
    return at;
}
