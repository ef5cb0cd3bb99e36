#include "tests/unit/harness/plain_matcher.h"

/* A bit for each offset in the subject. */
typedef uint64_t Places;

static Places only(size_t at)
{
    return (Places)1 << at;
}

static bool is_word_at(Str subject, size_t at)
{
    return at < subject.len && (char_is_alnum(subject.ptr[at]) || subject.ptr[at] == '_');
}

static bool anchor_holds(char anchor, Str subject, size_t at)
{
    bool word_before = at > 0 && is_word_at(subject, at - 1), word_after = is_word_at(subject, at);
    switch (anchor) {
    case '^':
        return at == 0 || subject.ptr[at - 1] == '\n';
    case '$':
        return at == subject.len || subject.ptr[at] == '\n';
    case '<':
        return !word_before && word_after;
    default:
        return word_before && !word_after;
    }
}

static Places ends_of(const PlainNode *node, Str subject, Places starts)
{
    Places ends = 0;
    switch (node->kind) {
    case PLAIN_PAIR:
        return ends_of(node->right, subject, ends_of(node->left, subject, starts));
    case PLAIN_EITHER:
        return ends_of(node->left, subject, starts) | ends_of(node->right, subject, starts);
    case PLAIN_REPEAT:
        /* Any more rounds than these would include an empty one that could be left out. */
        for (size_t rounds = 0; starts && rounds <= MIN_OF(node->max, node->min + subject.len);
             rounds++) {
            ends |= rounds >= node->min ? starts : 0;
            starts = ends_of(node->left, subject, starts);
        }
        return ends;
    default:
        for (size_t at = 0; at <= subject.len; at++) {
            if (!(starts & only(at)))
                continue;
            if (node->kind == PLAIN_ANCHOR && anchor_holds(node->bytes[0], subject, at))
                ends |= only(at);
            if (node->kind == PLAIN_BYTE && at < subject.len &&
                char_is_in(subject.ptr[at], node->bytes))
                ends |= only(at + 1);
        }
        return ends;
    }
}

/* Whether the elements from `index` on can take exactly the text from `bounds[index]` to `end`. */
static bool divide(const PlainPattern *pattern, Str subject, size_t index, size_t end,
                   size_t *bounds)
{
    size_t start = bounds[index];
    if (index == pattern->count)
        return start == end;
    const PlainNode *element = pattern->elements[index];
    Places ends;
    if (element->kind == PLAIN_COPY) {
        Str copy = str_slice(subject, bounds[element->min], bounds[element->max]);
        ends = str_starts_with(str_skip(subject, start), copy) ? only(start + copy.len) : 0;
    } else {
        ends = ends_of(element, subject, only(start));
    }
    for (size_t at = end + 1; at-- > start;) {
        bounds[index + 1] = at;
        if (ends & only(at) && divide(pattern, subject, index + 1, end, bounds))
            return true;
    }
    return false;
}

bool plain_search(const PlainPattern *pattern, Str subject, size_t *bounds)
{
    for (bounds[0] = 0; bounds[0] <= subject.len; bounds[0]++)
        for (size_t end = subject.len + 1; end-- > bounds[0];)
            if (divide(pattern, subject, 0, end, bounds))
                return true;
    return false;
}
