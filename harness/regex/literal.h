/* Finds plain text, sixteen places at a time. */
#ifndef HARNESS_REGEX_LITERAL_H
#define HARNESS_REGEX_LITERAL_H
#include "base/str.h"

/* A needle, and what the searches for it have learnt so far. */
typedef struct {
    Str text; /* Never empty. */
    bool ignore_case;
    size_t probes[2]; /* The offsets of the two bytes that are tested first. */
} Literal;

static inline Literal literal_new(Str text, bool ignore_case)
{
    return (Literal){text, ignore_case, {0, text.len - 1}};
}

/* How many bytes at `at` agree with the text. As many as the text has must be readable. */
size_t literal_agreement(Str text, const char *at, bool ignore_case);

/* The first occurrence, or NULL. */
const char *literal_find(Literal *literal, Str text);
#endif
