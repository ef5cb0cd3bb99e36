/* A slow POSIX matcher that follows the definitions: for a node and a start it gives the set of all
 * possible ends. It shares no code with harness/regex, not even a parser. */
#ifndef TESTS_UNIT_HARNESS_PLAIN_MATCHER_H
#define TESTS_UNIT_HARNESS_PLAIN_MATCHER_H
#include "base/str.h"

enum { PLAIN_MAX_SUBJECT = 63, PLAIN_MAX_ELEMENTS = 256 };

typedef enum {
    PLAIN_BYTE,   /* Any one of `bytes`. */
    PLAIN_ANCHOR, /* `bytes` is one of ^ $ < >. */
    PLAIN_PAIR,   /* `left`, then `right`. */
    PLAIN_EITHER,
    PLAIN_REPEAT, /* `left`, from `min` to `max` times. */
    PLAIN_COPY,   /* What the elements from `min` up to `max` took. Only as an element. */
} PlainKind;

typedef struct PlainNode PlainNode;
struct PlainNode {
    PlainKind kind;
    const char *bytes;
    const PlainNode *left, *right;
    size_t min, max;
};

typedef struct {
    const PlainNode *elements[PLAIN_MAX_ELEMENTS];
    size_t count;
} PlainPattern;

/* Finds the leftmost match, and of those the longest; in it each element in turn takes the most
 * that it can. `bounds` gets the start of each element, and then the end. */
bool plain_search(const PlainPattern *pattern, Str subject, size_t *bounds);
#endif
