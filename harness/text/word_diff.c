#include "harness/text/word_diff.h"

#include "base/align.h"

enum { MAX_TOKENS = 4096, MAX_STEPS = 1 << 18 };

Str word_take_token(Str *text)
{
    if (char_is_in_word(text->ptr[0]))
        return str_take_while(text, char_is_in_word);
    if (char_is_blank(text->ptr[0]))
        return str_take_while(text, char_is_blank);
    Str sign = str_head(*text, 1);
    *text = str_skip(*text, 1);
    return sign;
}

Str word_take(Str *text)
{
    while (text->len > 0 && !char_is_in_word(text->ptr[0]))
        *text = str_skip(*text, 1);
    return str_take_while(text, char_is_in_word);
}

static StrList tokens_of(Arena *arena, Str line)
{
    StrList tokens = {0};
    while (line.len > 0 && tokens.len < MAX_TOKENS)
        vec_push(arena, &tokens, word_take_token(&line));
    return tokens;
}

static bool are_equal(void *context, size_t first, size_t second)
{
    const StrList *tokens = context;
    return str_eq(tokens[0].items[first], tokens[1].items[second]);
}

/* A blank that two changes share does not keep them apart. */
static void add_change(Arena *arena, WordChanges *changes, Str old, Str new)
{
    if (str_eq(old, new))
        return;
    Str *last = changes->len ? vec_last(changes)->sides : NULL;
    if (last && str_trim(str_between(str_end(last[0]), old.ptr)).len == 0) {
        last[0] = str_between(last[0].ptr, str_end(old));
        last[1] = str_between(last[1].ptr, str_end(new));
    } else {
        vec_push(arena, changes, (WordChange){{old, new}});
    }
}

WordChanges word_diff(Arena *arena, Str old_line, Str new_line)
{
    Arena scratch = {0};
    StrList tokens[] = {tokens_of(&scratch, old_line), tokens_of(&scratch, new_line)};
    AlignPairs pairs = {0};
    align_lists(&scratch, tokens[0].len, tokens[1].len, are_equal, tokens, MAX_STEPS, &pairs);
    WordChanges changes = {0};
    const char *old_at = old_line.ptr, *new_at = new_line.ptr;
    vec_each (pair, &pairs) {
        Str old = tokens[0].items[pair->first], new = tokens[1].items[pair->second];
        add_change(arena, &changes, str_between(old_at, old.ptr), str_between(new_at, new.ptr));
        old_at = str_end(old);
        new_at = str_end(new);
    }
    add_change(arena, &changes, str_between(old_at, str_end(old_line)),
               str_between(new_at, str_end(new_line)));
    arena_free(&scratch);
    return changes;
}

bool word_diff_is_slight(Str old_line, WordChanges changes)
{
    size_t kept = old_line.len;
    vec_each (change, &changes)
        kept -= change->sides[0].len;
    return changes.len == 1 || 2 * kept >= old_line.len;
}

const char *word_find(Str text, Str word)
{
    for (; text.len > 0 && word.len > 0; text = str_skip(text, 1)) {
        Str found = str_take_while(&text, char_is_in_word);
        if (str_eq(found, word))
            return found.ptr;
    }
    return NULL;
}
