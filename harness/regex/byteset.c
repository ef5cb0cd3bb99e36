#include "harness/regex/byteset.h"

const ByteSet byteset_dot = {{~((uint64_t)1 << '\n'), UINT64_MAX, UINT64_MAX, UINT64_MAX}};

void byteset_add_set(ByteSet *set, const ByteSet *more)
{
    for (size_t i = 0; i < BYTESET_WORDS; i++)
        set->words[i] |= more->words[i];
}

void byteset_add_text(ByteSet *set, Str text, bool ignore_case)
{
    for (size_t i = 0; i < text.len; i++) {
        byteset_add(set, text.ptr[i]);
        if (ignore_case)
            byteset_add(set, char_other_case(text.ptr[i]));
    }
}

void byteset_add_other_cases(ByteSet *set)
{
    for (int letter = 'A'; letter <= 'z'; letter++)
        if (byteset_has(set, (char)letter))
            byteset_add(set, char_other_case((char)letter));
}

void byteset_negate(ByteSet *set)
{
    for (size_t i = 0; i < BYTESET_WORDS; i++)
        set->words[i] = ~set->words[i] & byteset_dot.words[i];
}
