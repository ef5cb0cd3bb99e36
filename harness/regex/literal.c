#include "harness/regex/literal.h"

#include "base/lanes.h"

enum { CASE_BIT = 0x20, STRIDE = 4 * LANE_COUNT, COMPARED_PER_BYTE = 8, COMPARED_FREELY = 1024 };

/* One byte of the needle, ready to be tested in every lane. */
typedef struct {
    size_t offset;
    Lanes fold, wanted;
} Probe;

static inline Lanes lower_case(Lanes bytes)
{
    return bytes | ((bytes >= lanes_of('A')) & (bytes <= lanes_of('Z')) & lanes_of(CASE_BIT));
}

static inline unsigned differences(Lanes one, Lanes other, bool ignore_case)
{
    unsigned differing = lanes_mask(one != other);
    return differing && ignore_case ? lanes_mask(lower_case(one) != lower_case(other)) : differing;
}

size_t literal_agreement(Str text, const char *at, bool ignore_case)
{
    if (text.len < LANE_COUNT) {
        unsigned differing = differences(lanes_load_before(text.ptr, text.ptr + text.len),
                                         lanes_load_before(at, at + text.len), ignore_case);
        return differing ? (size_t)__builtin_ctz(differing) : text.len;
    }
    size_t last = text.len - LANE_COUNT;
    for (size_t from = 0;; from = MIN_OF(from + LANE_COUNT, last)) {
        unsigned differing =
            differences(lanes_load(text.ptr + from), lanes_load(at + from), ignore_case);
        if (differing || from == last)
            return differing ? from + (size_t)__builtin_ctz(differing) : text.len;
    }
}

static inline Probe probe_at(const Literal *literal, size_t offset)
{
    char byte = literal->text.ptr[offset];
    char fold = literal->ignore_case && char_is_alpha(byte) ? CASE_BIT : 0;
    return (Probe){offset, lanes_of(fold), lanes_of((char)(byte | fold))};
}

static inline Lanes passes(const Probe *one, const Probe *other, const char *at)
{
    return ((lanes_load(at + one->offset) | one->fold) == one->wanted) &
           ((lanes_load(at + other->offset) | other->fold) == other->wanted);
}

/* The first start before `limit` that passes both probes, or one of the last few starts, which
 * are too close to the end to be tested together; or `limit`. */
static const char *next_candidate(const Literal *literal, const char *at, const char *limit)
{
    Probe one = probe_at(literal, literal->probes[0]);
    Probe other = probe_at(literal, literal->probes[1]);
    while (limit - at >= LANE_COUNT) {
        unsigned found = lanes_mask(passes(&one, &other, at));
        if (found)
            return at + __builtin_ctz(found);
        for (at += LANE_COUNT; limit - at >= STRIDE; at += STRIDE)
            if (lanes_mask(passes(&one, &other, at) | passes(&one, &other, at + LANE_COUNT) |
                           passes(&one, &other, at + 2 * LANE_COUNT) |
                           passes(&one, &other, at + 3 * LANE_COUNT)))
                break;
    }
    while (at < limit && (at[one.offset] | one.fold[0]) != (char)one.wanted[0])
        at++;
    return at;
}

/* A byte that exposed a false candidate becomes a probe, so the pair drifts towards the bytes that
 * are rare in this text. Where even that leaves long comparisons, memmem's linear time wins. */
const char *literal_find(Literal *literal, Str text)
{
    Str needle = literal->text;
    if (needle.len > text.len)
        return NULL;
    const char *limit = str_end(text) - needle.len + 1;
    size_t compared = 0;
    for (const char *at = text.ptr; (at = next_candidate(literal, at, limit)) < limit; at++) {
        size_t same = literal_agreement(needle, at, literal->ignore_case);
        if (same == needle.len)
            return at;
        if (same != literal->probes[1]) {
            literal->probes[0] = literal->probes[1];
            literal->probes[1] = same;
        }
        compared += same;
        size_t allowed =
            COMPARED_FREELY + COMPARED_PER_BYTE * ((size_t)(at - text.ptr) + needle.len);
        if (compared > allowed && !literal->ignore_case)
            return memmem(at, (size_t)(str_end(text) - at), needle.ptr, needle.len);
    }
    return NULL;
}
