/* Sets of bytes. A zeroed set is empty. */
#ifndef HARNESS_REGEX_BYTESET_H
#define HARNESS_REGEX_BYTESET_H
#include "base/str.h"

enum { BYTE_VALUES = 256, BYTESET_WORDS = BYTE_VALUES / 64 };

typedef struct {
    uint64_t words[BYTESET_WORDS];
} ByteSet;

/* What "." stands for: all but LF. Every "." points at this one set. */
extern const ByteSet byteset_dot;

static inline bool byteset_has(const ByteSet *set, char byte)
{
    return set->words[(uint8_t)byte / 64] >> ((uint8_t)byte % 64) & 1;
}

static inline void byteset_add(ByteSet *set, char byte)
{
    set->words[(uint8_t)byte / 64] |= (uint64_t)1 << ((uint8_t)byte % 64);
}

/* The other case of an ASCII letter; any other byte itself. */
static inline char char_other_case(char byte)
{
    return (char)(char_is_alpha(byte) ? byte ^ 0x20 : byte);
}

void byteset_add_set(ByteSet *set, const ByteSet *more);
void byteset_add_text(ByteSet *set, Str text, bool ignore_case);
void byteset_add_other_cases(ByteSet *set);
/* As "[^...]" does, which never takes LF. */
void byteset_negate(ByteSet *set);
#endif
